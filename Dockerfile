FROM node:22-bookworm-slim AS build
# better-sqlite3 is compiled where no prebuilt addon can be had.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends g++ make python3 \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner node /app
USER node
WORKDIR /app
COPY --chown=node package.json package-lock.json ./
RUN npm ci
COPY --chown=node . .
RUN npm run -s build \
  && npm prune --omit=dev --ignore-scripts \
  && rm -rf .next/cache

FROM node:22-bookworm-slim
RUN install --directory --owner node --group node --mode 700 /data
WORKDIR /app
# Owned by root, so that the server cannot change its own code.
COPY --from=build --chown=root:root /app/package.json /app/next.config.mjs ./
COPY --from=build --chown=root:root /app/node_modules node_modules
COPY --from=build --chown=root:root /app/.next .next
COPY --from=build --chown=root:root /app/dist dist
ENV NODE_ENV=production NEXT_TELEMETRY_DISABLED=1 MILLRACE_HOST=0.0.0.0 MILLRACE_DATA_DIR=/data
# The user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/api/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
CMD ["node", "dist/server.js"]
