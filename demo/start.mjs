import '../testbed/install-packages.mjs';

const { register } = await import('tsx/esm/api');
register();
await import('./main.ts');
