// The libraries run on their caller's Node, which may be older than the service's. This adds the standard built-ins
// that it lacks. It is CommonJS, so that a newer Node can skip them without a top-level await.
if (Number.parseInt(process.versions.node, 10) < 24) {
  require("core-js/modules/es.array.from-async.js");
  require("core-js/modules/es.async-disposable-stack.constructor.js");
  require("core-js/modules/es.iterator.constructor.js");
  require("core-js/modules/es.iterator.drop.js");
  require("core-js/modules/es.iterator.every.js");
  require("core-js/modules/es.iterator.filter.js");
  require("core-js/modules/es.iterator.find.js");
  require("core-js/modules/es.iterator.flat-map.js");
  require("core-js/modules/es.iterator.for-each.js");
  require("core-js/modules/es.iterator.map.js");
  require("core-js/modules/es.iterator.reduce.js");
  require("core-js/modules/es.iterator.some.js");
  require("core-js/modules/es.iterator.take.js");
  require("core-js/modules/es.iterator.to-array.js");
  require("core-js/modules/es.map.group-by.js");
  require("core-js/modules/es.object.group-by.js");
  require("core-js/modules/es.promise.with-resolvers.js");
  require("core-js/modules/es.set.union.v2.js");
  require("core-js/modules/es.suppressed-error.constructor.js");
}
