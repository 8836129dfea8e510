import type { Command } from "commander";
import { CommandError, EXIT } from "../exit";
import { jsonOption, type OutputOptions, print } from "../output";
import { knownSecret, readSettings } from "../settings";

async function showDiscoveryKey(options: OutputOptions): Promise<void> {
  const secret = knownSecret(readSettings());
  if (!secret) {
    throw new CommandError(
      "Set TOOLCRIB_SECRET, or TOOLCRIB_DATA_DIR to a full node's data folder.",
      EXIT.usage,
    );
  }
  const { discoveryKeyOf } = await import("@/lib/platform/keyring");
  print(options, { key: discoveryKeyOf(secret) }, ({ key }) => key);
}

export function addDiscoveryKey(program: Command): void {
  program
    .command("discovery-key")
    .summary("print the key for nodes that only search")
    .description("print the TOOLCRIB_DISCOVERY_KEY for nodes that only search")
    .addOption(jsonOption())
    .action(showDiscoveryKey);
}
