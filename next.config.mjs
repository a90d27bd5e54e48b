// Not TypeScript, for which Next.js would load a compiler into the running server.
/** @type {import('next').NextConfig} */
const config = {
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
