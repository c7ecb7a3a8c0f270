export interface Plan {
  callsPerMonth: number;
  callsPerMinute: number;
  runningAtOnce: number;
  queuedJobs: number;
  steps: number;
  longestJobSec: number;
}

// biome-ignore format: a table
export const PLANS = {
  free:    { callsPerMonth: 100,           callsPerMinute: 10,      runningAtOnce: 2,   queuedJobs: 5,    steps: 20,  longestJobSec: 120 },
  starter: { callsPerMonth: 5_000,         callsPerMinute: 60,      runningAtOnce: 5,   queuedJobs: 25,   steps: 30,  longestJobSec: 600 },
  growth:  { callsPerMonth: 25_000,        callsPerMinute: 120,     runningAtOnce: 10,  queuedJobs: 100,  steps: 50,  longestJobSec: 600 },
  scale:   { callsPerMonth: 100_000,       callsPerMinute: 300,     runningAtOnce: 25,  queuedJobs: 250,  steps: 100, longestJobSec: 600 },
  local:   { callsPerMonth: 1_000_000_000, callsPerMinute: 100_000, runningAtOnce: 100, queuedJobs: 1000, steps: 100, longestJobSec: 600 },
} as const satisfies Record<string, Plan>;

export type PlanName = keyof typeof PLANS;
