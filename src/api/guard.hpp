// What the parts of the public interface share.
#pragma once

#include "base/problems.hpp"
#include "base/progress.hpp"
#include "kernels/backend/memory.hpp"
#include "scenario/scenario.hpp"
#include "throng/throng.hpp"

namespace throng {

struct Scene::Data {
  Scenario scenario;
};

/// Does `work`, and lets no exception out but an Error.
template <class Work>
auto guarded(const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw Error(Error::Kind::input, error.what());
  } catch (const DeviceError& error) {
    throw Error(Error::Kind::device, error.what());
  } catch (const Cancelled& error) {
    throw Error(Error::Kind::stopped, error.what());
  } catch (const std::bad_alloc&) {
    throw Error(Error::Kind::other, "out of memory");
  } catch (const std::exception& error) {
    throw Error(Error::Kind::other, error.what());
  }
}

inline Edit edit_from(const std::string& path, const std::string& json) {
  return {path, parse_value(json, path)};
}

}  // namespace throng
