import type { Rule } from '../rule.js';

/** Memory, GPUs, processes and ports that are missing or taken. */
export const RESOURCE_RULES = [
  {
    id: 'shared-memory-too-small',
    title: '/dev/shm is too small',
    severity: 'error',
    pattern:
      /Failed to increase the shared memory pool size|Unable to initialize shared memory key|Error while creating shared memory segment|Bus error|Signal \(7\) received/,
    sample:
      "Failed to increase the shared memory pool size for key 'triton_python_backend_shm_region_3' to 67108864 bytes.",
    cause:
      "Python models and NCCL talk through /dev/shm, which is likely full. A container's default is 64 MB.",
    fix: 'Run with `docker run --shm-size=2g`. In Kubernetes, mount an `emptyDir` with `medium: Memory` at /dev/shm.',
  },
  {
    id: 'out-of-memory',
    variant: 'host',
    title: 'The host ran out of memory',
    severity: 'error',
    pattern:
      /OOMKilled(?!"?: ?false)|oom-kill|Out of memory: Killed process|std::bad_alloc|exited on signal 9 \(Killed\)|exited with code 137|(?:^|\s)Killed\s{0,40}(?:$|tritonserver)|Cannot allocate memory/,
    sample:
      'mpirun noticed that process rank 0 with PID 0 on node gpu-1 exited on signal 9 (Killed).',
    cause:
      "The process was killed or refused memory, likely at the host's or the container's limit. Each rank reads its whole engine into RAM while loading. After `Signal (15) received`, it was more likely killed for stopping too slowly.",
    fix: "Raise the container's memory limit above the size of the engine files or weights. `dmesg | grep -i oom` confirms the cause.",
  },
  {
    id: 'out-of-memory',
    title: 'The GPU ran out of memory',
    severity: 'error',
    pattern:
      /[Oo]ut of memory|OutOfMemory|CUDA_ERROR_OUT_OF_MEMORY|cudaErrorMemoryAllocation|CUBLAS_STATUS_ALLOC_FAILED|Requested amount of (?:GPU )?memory [^\n]{0,60}could not be allocated/,
    sample:
      '[TensorRT-LLM][ERROR] CUDA runtime error in ::cudaMallocAsync(ptr, n, mCudaStream->get()): out of memory',
    cause: 'The weights, the activations and the KV cache do not fit in the free GPU memory.',
    fix: 'Check `nvidia-smi` for other users of the GPU, and keep one instance of the model. Lower `kv_cache_free_gpu_mem_fraction` (vLLM: `gpu_memory_utilization`, `max_model_len`), or rebuild with a smaller `--max_batch_size` and `--max_num_tokens`, quantized, or over more GPUs.',
  },
  {
    id: 'world-size-mismatch',
    variant: 'gpus',
    title: 'The engine needs more GPUs than this node has',
    severity: 'error',
    pattern: /GPUs per node \d+ must be at least/,
    sample:
      'Assertion failed: Number of GPUs per node 2 must be at least as large as TP (8) * PP (1)',
    cause:
      'The engine has more ranks than this node shows GPUs. Early TensorRT-LLM versions likely cannot spread one engine over several nodes.',
    fix: 'Give the container one GPU for each rank (`--gpus all`, `CUDA_VISIBLE_DEVICES`), or rebuild the engine with a smaller `--tp_size` and `--pp_size`.',
  },
  {
    id: 'world-size-mismatch',
    title: "The number of processes is not the engine's world size",
    severity: 'error',
    pattern:
      /mpiSize == tp \* pp|MPI size \d+ != TP size|[Ee]ngine world size \(\d+\) != [Rr]untime world size|worldSize is expected to be equal to tp ?\* ?pp|(?:[Tt]ensor|[Pp]ipeline) parallelism mismatch/,
    sample: '[TensorRT-LLM][ERROR] Assertion failed: mpiSize == tp * pp',
    cause:
      'An engine is built for a fixed number of ranks (tensor times pipeline parallelism), and Triton was started with another number.',
    fix: "Start it with `python3 scripts/launch_triton_server.py --world_size N`, where N is `world_size` in the engine's config.json, or rebuild the engine for the GPUs that you have.",
  },
  {
    id: 'mpi-launch-failed',
    title: 'MPI cannot start the ranks',
    severity: 'error',
    pattern:
      /(?:ORTE|PRTE|mpirun) (?:was unable to|does not know how to|has lost communication)|not enough slots available|attempt to run as root|error occurred in MPI_Init|(?:orte|opal|ompi_rte)_init failed|(?:mpirun|orted): (?:command )?not found/,
    sample: 'There are not enough slots available in the system to satisfy the 4 slots',
    cause:
      'MPI failed before any model was loaded. It likely cannot reach another node or find its programs there, counts fewer cores than ranks, or refuses to run as root.',
    fix: 'Make `mpirun --allow-run-as-root --oversubscribe -n N hostname` work first. Across nodes, each needs the same image and `PATH`, and SSH without a password.',
  },
  {
    id: 'gpu-unavailable',
    title: 'The model cannot reach a GPU',
    severity: 'error',
    pattern:
      /CUDA driver version is insufficient|no CUDA-capable device|Found no NVIDIA driver|No CUDA GPUs are available|has kind KIND_GPU but (?:no GPUs|server does not support)|invalid device ordinal|specifies invalid or unsupported gpu id|lib(?:cuda|nvidia-ml)\.so\.1: cannot open|could not select device driver|Failed to infer device type|unsupported display driver|forward compatibility was attempted|PTX was compiled with an unsupported toolchain/,
    sample:
      'instance group tensorrt_llm_0 of model tensorrt_llm has kind KIND_GPU but no GPUs are available',
    cause:
      "The container does not see the GPU that the model asks for, or the host's driver is older than the container's CUDA needs.",
    fix: 'Run with `--gpus all` and check `nvidia-smi` inside the container. Compare `gpu_device_ids` with the GPUs that it lists, and the driver with the release notes of the image.',
  },
  {
    id: 'gpu-feature-missing',
    title: 'The GPU lacks a CUDA feature that the engine needs',
    severity: 'error',
    pattern: /CUDA runtime error in [^\n]{1,200}: operation not supported/,
    sample:
      'CUDA runtime error in cudaDeviceGetDefaultMemPool(&memPool, device): operation not supported',
    cause:
      'The driver does not offer the feature on this GPU. For memory pools, the likely cause is a virtual GPU without unified memory, or Windows in TCC mode.',
    fix: 'Pass the whole GPU through to the machine, or enable unified memory for the virtual GPU. `nvidia-smi -q` shows the virtualization mode.',
  },
  {
    id: 'gpu-communication-failed',
    title: 'The GPUs cannot talk to each other',
    severity: 'error',
    pattern:
      /NCCL error|ncclSystemError|ncclUnhandledCudaError|ncclInternalError|peer access is not supported between/,
    sample: 'Failed, NCCL error allreducePlugin.cpp:183 unhandled system error',
    cause:
      'The ranks could not exchange data. The likely causes are a small /dev/shm and GPUs without peer-to-peer access.',
    fix: 'Run with `--shm-size=2g --ulimit memlock=-1` and `NCCL_DEBUG=INFO`. Without peer access, set `NCCL_P2P_DISABLE=1`, and rebuild with `--use_custom_all_reduce disable` where that flag exists.',
  },
  {
    id: 'port-in-use',
    title: "One of Triton's ports is taken",
    severity: 'error',
    pattern: /Socket '[^'\n]{1,100}' already in use|Address already in use/,
    sample: "failed to start GRPC service: Unavailable - Socket '0.0.0.0:8001' already in use",
    cause: 'Another process listens on the port, likely an earlier Triton or another rank.',
    fix: 'End that process (`ss -ltnp` names it), or set `--grpc-port`, `--http-port` and `--metrics-port`.',
  },
] as const satisfies readonly Rule[];
