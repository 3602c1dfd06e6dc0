#include <cuda_gl_interop.h>

#include "kernels/backend/cuda/errors.hpp"
#include "kernels/backend/gl_bridge.hpp"

namespace throng {
namespace {

class CudaGlBridge final : public GlBridge {
 public:
  explicit CudaGlBridge(unsigned buffer) {
    cuda::check(cudaGraphicsGLRegisterBuffer(&resource_, buffer, cudaGraphicsRegisterFlagsWriteDiscard),
                "share a buffer with OpenGL");
  }
  CudaGlBridge(const CudaGlBridge&) = delete;
  CudaGlBridge& operator=(const CudaGlBridge&) = delete;
  ~CudaGlBridge() override { cudaGraphicsUnregisterResource(resource_); }

  void fill(const void* from, size_t bytes) override {
    cuda::check(cudaGraphicsMapResources(1, &resource_, cudaStreamPerThread), "map an OpenGL buffer");
    void* mapped = nullptr;  // may differ with each map
    size_t room = 0;
    cuda::check(cudaGraphicsResourceGetMappedPointer(&mapped, &room, resource_), "map an OpenGL buffer");
    cuda::check(cudaMemcpyAsync(mapped, from, bytes, cudaMemcpyDeviceToDevice, cudaStreamPerThread),
                "fill an OpenGL buffer");
    cuda::check(cudaGraphicsUnmapResources(1, &resource_, cudaStreamPerThread), "unmap an OpenGL buffer");
    cuda::check(cudaStreamSynchronize(cudaStreamPerThread), "fill an OpenGL buffer");
  }

 private:
  cudaGraphicsResource_t resource_ = nullptr;
};

}  // namespace

std::unique_ptr<GlBridge> make_gl_bridge(unsigned buffer) { return std::make_unique<CudaGlBridge>(buffer); }

}  // namespace throng
