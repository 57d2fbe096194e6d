export type TritonRelease = '23.10' | '23.12' | '24.10';

interface Wheel {
  /** The version of nvidia-pytriton, which holds the stock server and its Python backend. */
  version: string;
  /** Most wanted first: those that the wheel has a stub for, and numpy 1 a build for. */
  pythons: readonly string[];
  /** Of the x86-64 and the AArch64 wheel. */
  sha256: readonly string[];
}

export const WHEELS: Record<TritonRelease, Wheel> = {
  '23.10': {
    version: '0.4.2',
    pythons: ['3.11', '3.10'],
    sha256: [
      '8f79e8bda28961a49d5c64474c17664e10b1bb08018b7ee7bcbd81bcff86e266',
      '0d204fa71774c21768c8f985d98aa55d80945fa7066b189e8885035517635956',
    ],
  },
  '23.12': {
    version: '0.5.0',
    pythons: ['3.11', '3.10'],
    sha256: [
      'f46a3c03fb0893948f57c1d5470998a6f403f2c8036d7af944c817a8fba31a46',
      'edac1a01b71cbdf9872c3d29ecbfc8d44cb5522059eaf0c64495913f4326f8ac',
    ],
  },
  '24.10': {
    version: '0.7.0',
    pythons: ['3.11', '3.10', '3.12'],
    sha256: [
      '21f063ff93bb426d0c06b7a55e7eb9efcfe62c0dddd9a908e9877e18710128df',
      'f99e07ee56fe065337453956afba17d2673e02ec6a632c3de26ce6e7b32a0898',
    ],
  },
};
