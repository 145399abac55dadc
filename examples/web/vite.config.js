export default {
  cacheDir: "../../node_modules/.vite/examples",
  server: { host: "127.0.0.1", fs: { allow: ["..", "../../dist", "../../node_modules"] } },
};
