// Sockets whose servers are not written in JavaScript.
import { setTimeout as sleep } from "node:timers/promises";
import { HttpTransportType, HubConnectionBuilder, LogLevel } from "@microsoft/signalr";
import { Client } from "@stomp/stompjs";
import { bundle, newPage, pressEach, run, serve, writeApp } from "./hosts.ts";
import { capture, versionsOf } from "./recorder.ts";

/** Needs `dotnet` on the PATH, with ASP.NET Core 8, whose Blazor script comes with it. */
export async function dotnet() {
  writeApp("hub", {
    "hub.csproj":
      '<Project Sdk="Microsoft.NET.Sdk.Web"><PropertyGroup><TargetFramework>net8.0</TargetFramework><ImplicitUsings>enable</ImplicitUsings><UseAppHost>false</UseAppHost></PropertyGroup></Project>',
    "nuget.config": "<configuration><packageSources><clear /></packageSources></configuration>",
    "Program.cs": `using Microsoft.AspNetCore.SignalR;
      var builder = WebApplication.CreateBuilder(args);
      builder.Services.AddRazorComponents().AddInteractiveServerComponents();
      var app = builder.Build();
      app.UseAntiforgery();
      app.MapHub<Lists>("/hub");
      app.MapRazorComponents<hub.App>().AddInteractiveServerRenderMode();
      app.Run();
      class Lists : Hub {
        public object Add(string name) => new { id = 4 };
        public void Deny(string name) => throw new HubException("Not allowed");
        public Task Say(string text) => Clients.All.SendAsync("Said", "kim", text);
      }`,
    "App.razor":
      '@page "/"\n<html><head><base href="/" /></head><body><Buttons /><script src="_framework/blazor.web.js"></script></body></html>',
    "Buttons.razor": `@using Microsoft.AspNetCore.Components.Web\n@rendermode RenderMode.InteractiveServer
      <button id="click" @onclick="() => count++">@count</button><button id="crash" @onclick="Crash">Go</button>
      @code { int count; void Crash() => throw new Exception("Disk full"); }`,
  });
  run("DOTNET_CLI_TELEMETRY_OPTOUT=1 dotnet build -o out --disable-build-servers", "hub");
  const port = await serve("dotnet out/hub.dll --urls http://127.0.0.1:$PORT", "hub");
  const libraries = [`dotnet-sdk@${run("dotnet --version")}`, ...versionsOf("@microsoft/signalr")];
  await capture("signalr", libraries, port, async (origin, record) => {
    for (const name of ["WebSockets", "LongPolling"])
      await record(name, async () => {
        const hub = new HubConnectionBuilder()
          .withUrl(`${origin}/hub`, HttpTransportType[name])
          .configureLogging(LogLevel.None)
          .build();
        await hub.start();
        await hub.invoke("Add", "Milk");
        await Promise.allSettled([hub.invoke("Deny", "Eggs")]);
        await hub.send("Say", "Hello all");
        await sleep(300);
        await hub.stop();
      });
    await pressEach(origin, record, ["click", "crash"]);
  });
}

/** Needs Debian's ruby-actioncable and puma. */
export async function actioncable() {
  writeApp("cable", {
    "config.ru": `require "logger"; require "active_support/all"; require "action_dispatch"; require "action_cable"
      module Rails; def self.application = nil; end
      class ListChannel < ActionCable::Channel::Base
        def subscribed = params[:room] == "closed" ? reject : stream_from("list")
        def say(data) = ActionCable.server.broadcast("list", { from: "kim", text: data["text"] })
        def lost(_) = ActionCable.server.broadcast("list", { online: 2 })
      end
      ActionCable.server.config.tap { |c| c.cable = { "adapter" => "async" }; c.logger = Logger.new(nil); c.disable_request_forgery_protection = true }
      run ->(env) { env["PATH_INFO"] == "/cable" ? ActionCable.server.call(env) : [200, {}, [""]] }`,
  });
  const port = await serve("puma -b tcp://127.0.0.1:$PORT", "cable");
  const libraries = [
    `actioncable@${run(`ruby -e 'require "action_cable/version"; puts ActionCable.version'`)}`,
    ...versionsOf("@rails/actioncable"),
  ];
  await capture("actioncable", libraries, port, async (origin, record) => {
    const page = await newPage();
    await page.goto(origin);
    await record("messages", async () => {
      await page.evaluate(
        bundle(`require("@rails/actioncable").createConsumer("/cable").subscriptions.create({ channel: "ListChannel", room: "open" }, {
        connected() { this.perform("say", { text: "Hello all" }); this.perform("lost", { text: "Anybody there" }) } })`),
      );
      await sleep(1500);
    });
  });
}

/** Needs `rabbitmq-server` on the PATH. */
export async function stomp() {
  writeApp("rabbit", {
    plugins: "[rabbitmq_web_stomp].",
    "start.sh": `printf 'listeners.tcp = none\nstomp.listeners.tcp = none\ndistribution.listener.interface = 127.0.0.1\nweb_stomp.tcp.ip = 127.0.0.1\nweb_stomp.tcp.port = %s\n' "$PORT" > rabbit.conf
      export HOME=$PWD RABBITMQ_CONFIG_FILE=$PWD/rabbit.conf RABBITMQ_ENABLED_PLUGINS_FILE=$PWD/plugins RABBITMQ_MNESIA_BASE=$PWD/data RABBITMQ_LOG_BASE=$PWD/log
      RABBITMQ_NODENAME=rabbit@localhost ERL_EPMD_ADDRESS=127.0.0.1 exec rabbitmq-server`,
  });
  const port = await serve("sh start.sh", "rabbit");
  await capture(
    "stomp",
    [`rabbitmq@${run("rabbitmqctl version")}`, ...versionsOf("@stomp/stompjs")],
    port,
    (origin, record) =>
      record("messages", async () => {
        const client = new Client({ brokerURL: `${origin.replace("http", "ws")}/ws`, reconnectDelay: 0 });
        await new Promise((onConnect) => Object.assign(client, { onConnect }).activate());
        client.subscribe("/topic/heard", () => {});
        for (const [destination, headers] of [
          ["/topic/receipt", { receipt: "r1" }],
          ["/topic/heard"],
          ["/nowhere", { receipt: "r2" }],
        ]) {
          await sleep(500);
          client.publish({ destination, headers, body: JSON.stringify({ text: `Hello ${destination}` }) });
        }
      }),
  );
}
