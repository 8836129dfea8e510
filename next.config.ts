import type { NextConfig } from "next";

const config: NextConfig = {
  distDir: process.env.TOOLCRIB_DIST_DIR || ".next",
  agentRules: false,
  // Gzip would add to every call's latency and hold back MCP's event streams.
  compress: false,
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm run typecheck` checks types.
  typescript: { ignoreBuildErrors: true },
  // A node that starts has a catalog to load, and needs few of the routes for its first search.
  experimental: { mcpServer: false, preloadEntriesOnStart: false },
  // Nothing reads Next's lists of the files a deployment needs, and making them is slow.
  outputFileTracingExcludes: { "next-server": ["**/*"] },
  webpack: (built: { plugins: object[] }) => ({
    ...built,
    plugins: built.plugins.filter((plugin) => plugin.constructor.name !== "TraceEntryPointsPlugin"),
  }),
  serverExternalPackages: [
    "@marcbachmann/cel-js",
    "@modelcontextprotocol/client",
    "@modelcontextprotocol/server",
    "@opentelemetry/api",
    "@prisma/adapter-pg",
    "@prisma/client",
    "ajv",
    "graphile-worker",
    "meilisearch",
    "oidc-provider",
    "pg",
    "pino",
    "prom-client",
    "rate-limiter-flexible",
    "re2js",
    "tsx",
    "undici",
    "yaml",
  ],
};

export default config;
