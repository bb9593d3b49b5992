// Lesson 4: this kernel is suspiciously cheap. Make it do its work, then make that cheap.

// Wendland's bell, without its constant: (1 - q)^4 (1 + 4q) while q = distance / support is under
// 1, and zero from there on. It stores that in weights[i].
__host__ __device__ inline void weigh(const float* distances, float inverse_support, float* weights,
                                      int i) {
  const float q = distances[i] * inverse_support;
  [[maybe_unused]] float weight = weights[i];
  if (q < 1.0) {
    weight = pow(1.0 - q, 4.0) * (1.0 + 4.0 * q);
  } else {
    weight = 0.0;
  }
}

__global__ void weigh_all(const float* distances, float inverse_support, float* weights) {
  weigh(distances, inverse_support, weights, threadIdx.x);
}
