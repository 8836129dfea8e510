import { parentPort } from "node:worker_threads";
import { type FitJob, runFitJob } from "./fit-job";
import { MAX_SELECT_STEPS } from "./view";

parentPort?.on("message", (job: FitJob) =>
  parentPort?.postMessage(runFitJob(job, MAX_SELECT_STEPS)),
);
