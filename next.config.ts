import type { NextConfig } from 'next';

const config: NextConfig = {
  poweredByHeader: false,
  // `npm run typecheck` does this, and a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // The server writes only to its data folder.
    isrFlushToDisk: false,
    turbopackSourceMaps: false,
    turbopackMinifyBeforeChunking: false,
    turbopackMangleExportNames: true,
  },
  turbopack: { resolveAlias: { '@/lib/schema/faults': { browser: './lib/schema/late-faults.ts' } } },
  redirects: async () => [{ source: '/', destination: '/workflows', permanent: false }],
};

export default config;
