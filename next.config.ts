import type { NextConfig } from 'next';

const config: NextConfig = {
  poweredByHeader: false,
  // `npm run typecheck` does this, and a user's first start should not wait for it.
  typescript: { ignoreBuildErrors: true },
  experimental: { turbopackSourceMaps: false },
  redirects: async () => [{ source: '/', destination: '/workflows', permanent: false }],
};

export default config;
