// TinyGLTF parses the file, but checks no index and no range. This file does.
#include "import/gltf.hpp"

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <cstring>
#include <glm/gtc/type_ptr.hpp>
#include <numeric>

namespace throng {
namespace {

template <class Item>
const Item& item_of(const std::vector<Item>& items, int index, const char* what) {
  if (index < 0 || static_cast<size_t>(index) >= items.size()) {
    throw std::invalid_argument(fmt::format("refers to {} {}, which it does not have", what, index));
  }
  return items[index];
}

class GltfReader {
 public:
  GltfReader(const std::string& name, Assets& assets) : folder_(fs::path(name).parent_path()), assets_(assets) {
    parse(assets.get(name));
  }

  Gltf read() && {
    for (const std::string& extension : file_.extensionsRequired) {
      if (!extension.starts_with("KHR_materials_") && extension != "KHR_mesh_quantization" &&
          extension != "KHR_texture_transform" && extension != "KHR_lights_punctual") {
        throw std::invalid_argument(fmt::format("needs {}: export it without compression", extension));
      }
    }
    add_nodes();
    for (const auto& [index, place] : places_) {
      if (const tinygltf::Node& node = file_.nodes[index]; node.mesh >= 0) {
        add_mesh(item_of(file_.meshes, node.mesh, "mesh"), bones_for(node, place));
      }
    }
    if (model_.batches.empty()) {
      throw std::invalid_argument("has no triangles");
    }
    std::ranges::for_each(file_.animations, [&](const tinygltf::Animation& clip) { add_clip(clip); });
    return std::move(model_);
  }

 private:
  static constexpr size_t kMostVertices = 20'000'000;

  struct Bones {
    uint32_t first;
    uint32_t joints;  ///< 0 for a rigid mesh
  };

  void parse(const std::string& bytes) {
    tinygltf::TinyGLTF loader;
    tinygltf::FsCallbacks files{};
    files.user_data = this;
    files.ExpandFilePath = [](const std::string& path, void*) { return path; };
    files.FileExists = [](const std::string& path, void* self) {
      // tinygltf takes embedded data of a type that it does not know for a file's name.
      if (const size_t start = path.find("data:"); start <= 2) {
        constexpr size_t kLongestType = 40;
        const std::string type = path.substr(start + 5, kLongestType);
        throw std::invalid_argument("embeds data of the type " + type.substr(0, type.find(';')) +
                                    ", which cannot be read");
      }
      return static_cast<GltfReader*>(self)->assets_.has(static_cast<GltfReader*>(self)->beside(path));
    };
    files.ReadWholeFile = [](std::vector<unsigned char>* out, std::string*, const std::string& path,
                             void* self) {
      const std::string& read =
          static_cast<GltfReader*>(self)->assets_.get(static_cast<GltfReader*>(self)->beside(path));
      out->assign(read.begin(), read.end());
      return true;
    };
    // Later releases of the library ask for the size first.
    [](auto& callbacks) {
      if constexpr (requires { callbacks.GetFileSizeInBytes; }) {
        callbacks.GetFileSizeInBytes = [](size_t* size, std::string*, const std::string& path, void* self) {
          *size =
              static_cast<GltfReader*>(self)->assets_.get(static_cast<GltfReader*>(self)->beside(path)).size();
          return true;
        };
        callbacks.WriteWholeFile = [](std::string*, const std::string&, const std::vector<unsigned char>&,
                                      void*) { return false; };
      }
    }(files);
    loader.SetFsCallbacks(files);
    // Images are decoded only if a base colour needs them.
    loader.SetImageLoader(
        [](tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* data,
           int size, void*) {
          if (image->bufferView < 0) {
            image->image.assign(data, data + size);
          }
          return true;
        },
        nullptr);
    std::string error;
    std::string warning;
    const char* text = bytes.c_str() + (bytes.size() - without_byte_order_mark(bytes).size());
    const auto length = static_cast<unsigned>(without_byte_order_mark(bytes).size());
    if (!(bytes.starts_with("glTF")
              ? loader.LoadBinaryFromMemory(&file_, &error, &warning,
                                            reinterpret_cast<const unsigned char*>(text), length)
              : loader.LoadASCIIFromString(&file_, &error, &warning, text, length, ""))) {
      throw std::invalid_argument("is no readable glTF file: " + error.substr(0, error.find('\n')));
    }
  }

  [[nodiscard]] std::string beside(const std::string& path) const {
    return (folder_ / path).lexically_normal().string();
  }

  [[nodiscard]] std::string_view bytes_of(int view) const {
    const tinygltf::BufferView& range = item_of(file_.bufferViews, view, "buffer view");
    const std::vector<unsigned char>& data = item_of(file_.buffers, range.buffer, "buffer").data;
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
      throw std::invalid_argument(fmt::format("buffer view {} runs past the end of its buffer", view));
    }
    return {reinterpret_cast<const char*>(data.data()) + range.byteOffset, range.byteLength};
  }

  static double number_at(const char* bytes, int type, bool is_normalised) {
    const auto as = [&]<class Number>(Number number) {
      std::memcpy(&number, bytes, sizeof number);
      return is_normalised && std::is_integral_v<Number>
                 ? std::max(static_cast<double>(number) / std::numeric_limits<Number>::max(), -1.0)
                 : static_cast<double>(number);
    };
    switch (type) {
      case TINYGLTF_COMPONENT_TYPE_BYTE:
        return as(int8_t{});
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
        return as(uint8_t{});
      case TINYGLTF_COMPONENT_TYPE_SHORT:
        return as(int16_t{});
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
        return as(uint16_t{});
      case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
        return as(uint32_t{});
      case TINYGLTF_COMPONENT_TYPE_FLOAT:
        return as(float{});
      default:
        throw std::invalid_argument(fmt::format("has numbers of the unknown type {}", type));
    }
  }

  [[nodiscard]] std::vector<double> numbers_in(int view, size_t offset, size_t count, size_t width, int type,
                                               bool is_normalised) const {
    const std::string_view bytes = bytes_of(view);
    const size_t size = std::max(tinygltf::GetComponentSizeInBytes(type), 1);
    const size_t stride = std::max(file_.bufferViews[view].byteStride, size * width);
    if (count > 0 && (offset > bytes.size() || (count - 1) * stride + size * width > bytes.size() - offset)) {
      throw std::invalid_argument(fmt::format("an accessor runs past the end of buffer view {}", view));
    }
    std::vector<double> numbers(count * width);
    for (size_t index = 0; index < numbers.size(); ++index) {
      numbers[index] =
          number_at(&bytes[offset + index / width * stride + index % width * size], type, is_normalised);
      if (!std::isfinite(numbers[index])) {
        throw std::invalid_argument(fmt::format("buffer view {} holds a number that is not finite", view));
      }
    }
    return numbers;
  }

  /// An accessor's elements, in groups of four numbers. A matrix takes four groups, and what is missing is 1.
  [[nodiscard]] std::vector<glm::dvec4> elements_of(int index) const {
    const tinygltf::Accessor& accessor = item_of(file_.accessors, index, "accessor");
    const size_t width = std::max(tinygltf::GetNumComponentsInType(accessor.type), 1);
    if (accessor.count * ((width + 3) / 4) > 3 * kMostVertices || accessor.count > 3 * kMostVertices) {
      throw std::invalid_argument(
          fmt::format("accessor {} has more than {} elements", index, 3 * kMostVertices));
    }
    std::vector<double> numbers = accessor.bufferView < 0
                                      ? std::vector<double>(accessor.count * width)
                                      : numbers_in(accessor.bufferView, accessor.byteOffset, accessor.count,
                                                   width, accessor.componentType, accessor.normalized);
    if (const auto& sparse = accessor.sparse; sparse.isSparse && sparse.count > 0) {
      const auto count = static_cast<size_t>(sparse.count);
      const auto places = numbers_in(sparse.indices.bufferView, sparse.indices.byteOffset, count, 1,
                                     sparse.indices.componentType, false);
      const auto values = numbers_in(sparse.values.bufferView, sparse.values.byteOffset, count, width,
                                     accessor.componentType, accessor.normalized);
      for (size_t entry = 0; entry < count; ++entry) {
        std::copy_n(&values[entry * width], width,
                    &numbers[checked(places[entry], accessor.count, "element") * width]);
      }
    }
    const size_t group = std::min<size_t>(width, 4);
    std::vector<glm::dvec4> elements(numbers.size() / group, glm::dvec4(1.0));
    for (size_t element = 0; element < elements.size(); ++element) {
      std::copy_n(&numbers[element * group], group, glm::value_ptr(elements[element]));
    }
    return elements;
  }

  static uint32_t checked(double index, size_t count, const char* what) {
    if (index < 0 || index >= static_cast<double>(count)) {
      throw std::invalid_argument(fmt::format("refers to {} {}, where there are {}", what, index, count));
    }
    return static_cast<uint32_t>(index);
  }

  void add_nodes() {
    std::vector<std::pair<int, int>> waiting;  // with the place of each one's parent
    if (!file_.scenes.empty()) {
      for (const int root : item_of(file_.scenes, std::max(file_.defaultScene, 0), "scene").nodes) {
        waiting.emplace_back(root, -1);
      }
    }
    for (size_t next = 0; next < waiting.size(); ++next) {
      const auto [index, parent] = waiting[next];
      const tinygltf::Node& given = item_of(file_.nodes, index, "node");
      if (!places_.emplace(index, next).second) {
        throw std::invalid_argument(fmt::format("node {} has two parents", index));
      }
      Gltf::Node& node = model_.nodes.emplace_back(Gltf::Node{.parent = parent});
      node.matrix = given.matrix.size() == 16 ? glm::mat4(glm::make_mat4(given.matrix.data())) : node.matrix;
      for (size_t part = 0;
           const std::vector<double>* values : {&given.translation, &given.rotation, &given.scale}) {
        std::copy_n(values->begin(), std::min<size_t>(values->size(), 4), glm::value_ptr(node.parts[part++]));
      }
      std::ranges::for_each(given.children,
                            [&](int child) { waiting.emplace_back(child, static_cast<int>(next)); });
    }
  }

  Bones bones_for(const tinygltf::Node& node, size_t place) {
    const auto first = static_cast<uint32_t>(model_.bones.size());
    if (node.skin < 0) {
      model_.bones.push_back({place, glm::mat4(1)});
      return {first, 0};
    }
    const tinygltf::Skin& skin = item_of(file_.skins, node.skin, "skin");
    const auto [known, is_new] =
        skins_.emplace(node.skin, Bones{first, static_cast<uint32_t>(skin.joints.size())});
    if (!is_new) {
      return known->second;
    }
    const auto columns =
        skin.inverseBindMatrices >= 0 ? elements_of(skin.inverseBindMatrices) : std::vector<glm::dvec4>();
    if (skin.joints.empty() || (!columns.empty() && columns.size() < 4 * skin.joints.size())) {
      throw std::invalid_argument(fmt::format("skin {} lacks joints or their matrices", node.skin));
    }
    for (size_t joint = 0; joint < skin.joints.size(); ++joint) {
      if (!places_.contains(skin.joints[joint])) {
        throw std::invalid_argument(
            fmt::format("node {} is a joint, but is not in the scene", skin.joints[joint]));
      }
      model_.bones.push_back({places_.at(skin.joints[joint]),
                              columns.empty() ? glm::mat4(1)
                                              : glm::mat4(columns[4 * joint], columns[4 * joint + 1],
                                                          columns[4 * joint + 2], columns[4 * joint + 3])});
    }
    model_.has_skeleton = true;
    return known->second;
  }

  int picture_of(int texture) {
    const int source = item_of(file_.textures, texture, "texture").source;
    const tinygltf::Image& image = item_of(file_.images, source, "image");
    const auto [known, is_new] = pictures_.emplace(source, static_cast<int>(model_.pictures.size()));
    if (is_new) {
      const std::string name =
          !image.uri.empty() ? image.uri : (image.name.empty() ? std::to_string(source) : image.name);
      if (image.bufferView < 0 && image.image.empty()) {
        throw std::invalid_argument(fmt::format("its texture \"{}\" is missing", name));
      }
      try {
        model_.pictures.push_back(read_picture(
            image.bufferView >= 0
                ? bytes_of(image.bufferView)
                : std::string_view(reinterpret_cast<const char*>(image.image.data()), image.image.size()),
            false));
      } catch (const std::invalid_argument& error) {
        throw std::invalid_argument(fmt::format("its texture \"{}\" {}", name, error.what()));
      }
    }
    return known->second;
  }

  void add_mesh(const tinygltf::Mesh& mesh, Bones bones) {
    for (const tinygltf::Primitive& primitive : mesh.primitives) {
      if (primitive.mode < TINYGLTF_MODE_TRIANGLES || !primitive.attributes.contains("POSITION")) {
        continue;
      }
      const tinygltf::Material material = primitive.material >= 0
                                              ? item_of(file_.materials, primitive.material, "material")
                                              : tinygltf::Material();
      const auto first = static_cast<uint32_t>(model_.vertices.size());
      add_vertices(primitive, material.pbrMetallicRoughness, bones);
      const int texture = material.pbrMetallicRoughness.baseColorTexture.index;
      const int picture = texture >= 0 ? picture_of(texture) : -1;
      const auto cutoff = static_cast<float>(
          material.alphaMode == "MASK" ? material.alphaCutoff : (material.alphaMode == "BLEND" ? 0.5 : 0));
      const auto batch = batches_.emplace(std::pair(picture, cutoff), model_.batches.size());
      if (batch.second) {
        model_.batches.push_back({picture, cutoff, {}});
      }
      add_triangles(primitive, first, model_.batches[batch.first->second].corners);
    }
  }

  void add_vertices(const tinygltf::Primitive& primitive, const tinygltf::PbrMetallicRoughness& material,
                    Bones bones) {
    const std::vector<glm::dvec4> positions = elements_of(primitive.attributes.at("POSITION"));
    if (model_.vertices.size() + positions.size() > kMostVertices) {
      throw std::invalid_argument(fmt::format("has more than {} vertices", kMostVertices));
    }
    const auto attribute = [&](const std::string& name, glm::dvec4 otherwise) {
      std::vector<glm::dvec4> values = primitive.attributes.contains(name)
                                           ? elements_of(primitive.attributes.at(name))
                                           : std::vector(positions.size(), otherwise);
      if (values.size() != positions.size()) {
        throw std::invalid_argument(
            fmt::format("a mesh has {} of {} for {} vertices", values.size(), name, positions.size()));
      }
      return values;
    };
    const auto normals = attribute("NORMAL", glm::dvec4(0.0));
    const auto uvs = attribute(fmt::format("TEXCOORD_{}", material.baseColorTexture.texCoord), glm::dvec4(0.0));
    const auto colors = attribute("COLOR_0", glm::dvec4(1.0));
    const auto joints = attribute("JOINTS_0", glm::dvec4(0.0));
    const auto weights = attribute("WEIGHTS_0", {1, 0, 0, 0});
    const glm::dvec4 base = material.baseColorFactor.size() == 4
                                ? glm::make_vec4(material.baseColorFactor.data())
                                : glm::dvec4(1.0);
    for (size_t index = 0; index < positions.size(); ++index) {
      Gltf::Vertex vertex{positions[index], normals[index], uvs[index], base * colors[index],
                          glm::uvec4(bones.first)};
      if (const double sum = glm::dot(weights[index], glm::dvec4(1.0)); bones.joints > 0 && sum > 0) {
        vertex.weights = weights[index] / sum;
        for (int part = 0; part < 4; ++part) {
          vertex.bones[part] +=
              vertex.weights[part] != 0 ? checked(joints[index][part], bones.joints, "joint") : 0;
        }
      }
      model_.vertices.push_back(vertex);
    }
  }

  void add_triangles(const tinygltf::Primitive& primitive, uint32_t first,
                     std::vector<uint32_t>& corners) const {
    const size_t count = model_.vertices.size() - first;
    std::vector<uint32_t> order(primitive.indices >= 0 ? 0 : count);
    std::iota(order.begin(), order.end(), first);
    for (const glm::dvec4& index :
         primitive.indices >= 0 ? elements_of(primitive.indices) : std::vector<glm::dvec4>()) {
      order.push_back(first + checked(index.x, count, "vertex"));
    }
    for (size_t last = 2; last < order.size(); last += primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3 : 1) {
      corners.insert(corners.end(), {order[primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN ? 0 : last - 2],
                                     order[last - 1], order[last]});
    }
  }

  void add_clip(const tinygltf::Animation& animation) {
    using Curve = Gltf::Channel::Curve;
    constexpr std::array kParts = {"translation", "rotation", "scale"};
    const std::string name =
        animation.name.empty() ? std::to_string(&animation - file_.animations.data()) : animation.name;
    Gltf::Clip clip{.start = HUGE_VALF, .length = 0, .channels = {}};
    float end = -HUGE_VALF;
    for (const tinygltf::AnimationChannel& given : animation.channels) {
      const size_t part = std::ranges::find(kParts, given.target_path) - kParts.begin();
      if (part == kParts.size() || !places_.contains(given.target_node)) {
        continue;
      }
      const tinygltf::AnimationSampler& sampler = item_of(animation.samplers, given.sampler, "sampler");
      const Curve curve = sampler.interpolation == "STEP"
                              ? Curve::step
                              : (sampler.interpolation == "CUBICSPLINE" ? Curve::cubic : Curve::linear);
      Gltf::Channel& channel =
          clip.channels.emplace_back(Gltf::Channel{places_.at(given.target_node), part, curve, {}, {}});
      std::ranges::for_each(elements_of(sampler.input),
                            [&](glm::dvec4 time) { channel.times.push_back(static_cast<float>(time.x)); });
      std::ranges::copy(elements_of(sampler.output), std::back_inserter(channel.values));
      if (channel.times.empty() || !std::ranges::is_sorted(channel.times) ||
          channel.values.size() != channel.times.size() * (curve == Curve::cubic ? 3 : 1)) {
        throw std::invalid_argument(fmt::format("the times and values of its clip \"{}\" do not match", name));
      }
      clip.start = std::min(clip.start, channel.times.front());
      end = std::max(end, channel.times.back());
    }
    if (!clip.channels.empty()) {
      clip.length = end - clip.start;
      model_.clips.emplace(name, std::move(clip));
    }
  }

  fs::path folder_;
  Assets& assets_;
  tinygltf::Model file_;
  Gltf model_;
  // From the file's numbers to the model's.
  std::map<int, size_t> places_;
  std::map<int, Bones> skins_;
  std::map<int, int> pictures_;
  std::map<std::pair<int, float>, size_t> batches_;
};

}  // namespace

Gltf read_gltf(const std::string& name, Assets& assets) {
  try {
    return GltfReader(name, assets).read();
  } catch (const std::invalid_argument& error) {
    throw InputError(assets.path_of(name).string(), "", error.what());
  }
}

}  // namespace throng
