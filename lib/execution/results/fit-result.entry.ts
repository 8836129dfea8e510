import { parentPort } from "node:worker_threads";
import { type FitJob, MAX_SELECT_STEPS, runFitJob } from "./fit-job";

parentPort?.on("message", (job: FitJob) =>
  parentPort?.postMessage(runFitJob(job, MAX_SELECT_STEPS)),
);
