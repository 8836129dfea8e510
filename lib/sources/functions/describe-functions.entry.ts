// Prints the description of the modules at a path. The compiler's memory goes with this process.
import { stringifyJson } from "@/lib/platform/json";
import { describeModules } from "./describe-modules";
import { findModules } from "./modules";

process.stdout.write(stringifyJson(describeModules(findModules(process.argv[2] ?? ""))));
