#include "device/virtual/instruction_decoder.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "device/virtual/arithmetic.hpp"
#include "device/virtual/collectives.hpp"
#include "device/virtual/device_calls.hpp"
#include "device/virtual/memory_access.hpp"
#include "device/virtual/special_instructions.hpp"
#include "device/virtual/textures.hpp"

namespace spillway::vgpu {
namespace {

using Text = syntax::Operand;

// Each function fills in `result_`, or throws Lacking.
class InstructionDecoder {
 public:
  InstructionDecoder(const syntax::Statement& statement, const Labels& labels, Symbols& symbols,
                     Code& code)
      : operands_(statement.operands),
        opcode_(statement.name),
        labels_(labels),
        symbols_(symbols),
        code_(code) {}

  Instruction decode() {
    using Step = void (InstructionDecoder::*)();
    static const std::map<std::string_view, Step> kSteps = {
        {"mov", &InstructionDecoder::move},        {"cvta", &InstructionDecoder::move},
        {"ld", &InstructionDecoder::load},         {"ldu", &InstructionDecoder::load},
        {"st", &InstructionDecoder::store},        {"atom", &InstructionDecoder::atomic},
        {"red", &InstructionDecoder::atomic},      {"bra", &InstructionDecoder::branch},
        {"brx", &InstructionDecoder::branch},      {"ret", &InstructionDecoder::branch},
        {"call", &InstructionDecoder::call},       {"bar", &InstructionDecoder::barrier},
        {"barrier", &InstructionDecoder::barrier}, {"shfl", &InstructionDecoder::shuffle},
        {"vote", &InstructionDecoder::vote},       {"match", &InstructionDecoder::vote},
        {"redux", &InstructionDecoder::vote},      {"membar", &InstructionDecoder::fence},
        {"fence", &InstructionDecoder::fence}};
    const auto step = kSteps.find(opcode_.name());
    (this->*(step != kSteps.end() ? step->second : &InstructionDecoder::other))();
    if (!opcode_.is_understood()) throw Lacking{};
    return result_;
  }

 private:
  [[nodiscard]] const Text& operand(std::size_t index) const {
    if (index >= operands_.size()) throw Lacking{};
    return operands_[index];
  }
  [[nodiscard]] unsigned type_bytes() const { return opcode_.type().bits / 8; }

  // The position of the modifier that the opcode has, among `names`.
  std::uint32_t choose(std::initializer_list<std::string_view> names) {
    const std::string_view taken = opcode_.take_one_of(names);
    if (taken.empty()) throw Lacking{};
    return std::ranges::find(names, taken) - names.begin();
  }

  void use_form(const Form& form) {
    if (form.run == nullptr || operands_.size() != 1 + form.input_bytes.size()) throw Lacking{};
    result_.run = form.run;
    result_.detail = form.detail;
    result_.outputs[0] = symbols_.output(operand(0));
    if (form.output_bytes != 0 && (form.output_bytes == 8) != (result_.outputs[0].slots == 2))
      throw Lacking{};
    const bool is_float = opcode_.type(opcode_.name() == "cvt" ? 1 : 0).is_float();
    for (std::size_t k = 0; k < form.input_bytes.size(); ++k) {
      const Text& text = operand(1 + k);
      const bool is_predicate = opcode_.type().kind == 'p' || (opcode_.name() == "selp" && k == 2);
      result_.inputs.at(k) =
          is_predicate ? predicate(text) : symbols_.input(text, form.input_bytes[k], is_float);
    }
  }

  Operand predicate(const Text& text) {
    return text.kind == Text::Kind::kInteger ? symbols_.constant(text.bits != 0 ? ~0U : 0U)
                                             : symbols_.input(text, 4);
  }

  void move() {
    if (opcode_.name() == "cvta") {  // all spaces share their addresses
      opcode_.ignore({"to", "global", "shared", "local", "const", "param"});
      if (type_bytes() != 8) throw Lacking{};
    }
    const Text& from = operand(1);
    if (operand(0).kind == Text::Kind::kList || from.kind == Text::Kind::kList) {
      move_parts();
    } else if (const std::optional<std::uint32_t> special = special_register(from.name)) {
      result_ = {.run = run_special_register,
                 .outputs = {symbols_.output(operand(0))},
                 .detail = *special};
    } else if (const FrameRange* variable = symbols_.in_frame(from.name)) {
      result_ = {.run = run_frame_address, .outputs = {symbols_.output(operand(0))}};
      result_.transfer.offset = static_cast<std::int64_t>(variable->offset + from.bits);
    } else {
      Opcode plain(type_bytes() == 8 ? "mov.b64" : "mov.b32");
      use_form(integer_form(plain));
    }
  }

  void move_parts() {
    const std::vector<Text> outputs = operand(0).parts();
    const std::vector<Text> inputs = operand(1).parts();
    const std::size_t parts = std::max(outputs.size(), inputs.size());
    if (parts < 2 || parts > 4 || type_bytes() > 8) throw Lacking{};
    result_.run = outputs.size() > 1 ? run_unpack : run_pack;
    result_.transfer.elements = parts;
    result_.transfer.element_bytes = type_bytes() / parts;
    for (std::size_t k = 0; k < outputs.size(); ++k)
      result_.outputs.at(k) = symbols_.output(outputs[k]);
    for (std::size_t k = 0; k < inputs.size(); ++k)
      result_.inputs.at(k) = symbols_.input(inputs[k], type_bytes() / inputs.size());
  }

  // Reads what loads, stores and atomics have in common.
  void describe_transfer(const Text& address, std::size_t elements) {
    Transfer& transfer = result_.transfer;
    transfer.element_bytes = type_bytes();
    transfer.elements = elements;
    transfer.is_signed = opcode_.type().is_signed();
    transfer.is_polling = !opcode_.take_one_of({"volatile", "relaxed", "acquire"}).empty();
    opcode_.ignore({"global", "shared", "local", "const", "param", "v2",  "v4",
                    "weak",   "nc",     "ca",    "cg",    "cs",    "cv",  "lu",
                    "wb",     "wt",     "L1::",  "L2::",  "cta",   "gpu", "sys"});
    if (!std::has_single_bit(transfer.bytes()) || transfer.bytes() > 16 || type_bytes() > 8 ||
        elements > 4)
      throw Lacking{};
    symbols_.set_address(address, result_);
  }

  void load() {
    const std::vector<Text> outputs = operand(0).parts();
    describe_transfer(operand(1), outputs.size());
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      result_.outputs.at(k) = symbols_.output(outputs[k]);
      if (result_.outputs.at(k).slots < type_bytes() / 4) throw Lacking{};
    }
    result_.run = run_load;
    const FrameRange* parameter = symbols_.kernel_parameter(operand(1).name);
    if (parameter != nullptr && operand(1).bits + result_.transfer.bytes() <= parameter->bytes &&
        result_.transfer.offset >= 0) {
      result_.run = run_argument_load;
      result_.transfer.offset += parameter->offset;
    }
  }

  void store() {
    const std::vector<Text> inputs = operand(1).parts();
    describe_transfer(operand(0), inputs.size());
    for (std::size_t k = 0; k < inputs.size(); ++k)
      result_.inputs.at(1 + k) = symbols_.input(inputs[k], type_bytes(), opcode_.type().is_float());
    result_.run = run_store;
  }

  void atomic() {
    const std::size_t first = opcode_.name() == "atom" ? 1 : 0;
    auto operation = static_cast<Atomic>(
        choose({"add", "", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"}));
    if (opcode_.type().is_float()) {
      if (operation != Atomic::kAdd || type_bytes() < 4) throw Lacking{};
      operation = Atomic::kFloatAdd;
    }
    describe_transfer(operand(first), 1);
    result_.transfer.is_polling = false;
    if (first == 1) result_.outputs[0] = symbols_.output(operand(0));
    result_.inputs[1] = symbols_.input(operand(first + 1), type_bytes(), opcode_.type().is_float());
    result_.inputs[2] = operation == Atomic::kCompareAndSwap
                            ? symbols_.input(operand(first + 2), type_bytes())
                            : symbols_.constant(0);
    result_.run = run_atomic;
    result_.detail = static_cast<std::uint32_t>(operation);
  }

  void branch() {
    opcode_.take("uni");
    const auto find = [](const std::map<std::string, std::uint32_t>& places, const Text& label) {
      if (!places.contains(label.name)) throw Lacking{};
      return places.at(label.name);
    };
    if (opcode_.take("idx")) {
      result_ = {.flow = Flow::kIndexedBranch,
                 .inputs = {symbols_.input(operand(0), 4)},
                 .detail = find(labels_.tables, operand(1))};
    } else {
      result_.flow = Flow::kBranch;
      result_.target =
          opcode_.name() == "ret" ? labels_.way_out : find(labels_.instructions, operand(0));
    }
  }

  // call (result), function, (arguments)
  void call() {
    opcode_.take("uni");
    const auto variable = [&](const Text& text) {
      const FrameRange* range = symbols_.in_frame(text.name);
      if (range == nullptr) throw Lacking{};
      return *range;
    };
    const std::size_t callee = operand(0).kind == Text::Kind::kList ? 1 : 0;
    const std::string& name = operand(callee).name;
    Call call{.function = symbols_.function_named(name)};
    if (callee == 1 && !operand(0).parts().empty()) call.result = variable(operand(0).parts()[0]);
    if (operands_.size() > callee + 1) {
      for (const Text& argument : operand(callee + 1).parts())
        call.arguments.push_back(variable(argument));
    }

    result_.flow = Flow::kCall;
    if (name.starts_with('%')) {
      result_.inputs[0] = symbols_.input(operand(callee), 8);
    } else if (call.function == kNowhere) {
      result_ = {.run = provided_function(name)};
      // clang's headers put __nv_ before the names of the maths library.
      if (result_.run == nullptr)
        throw Lacking{fmt::format("the function '{}'",
                                  name.starts_with("__nv_") ? name.substr(5) : demangled(name))};
    }
    result_.detail = code_.calls.size();
    code_.calls.push_back(call);
  }

  void barrier() {
    opcode_.ignore({"cta", "sync", "aligned"});
    if (opcode_.take("warp")) {
      collective(Collective::kSync, symbols_.constant(0), 0);
      return;
    }
    result_ = {.run = run_barrier, .flow = Flow::kBarrier, .inputs = {symbols_.constant(0)}};
    const bool reduces = opcode_.take("red");
    if (reduces) {
      result_.detail = choose({"popc", "and", "or"});
      result_.outputs[0] = symbols_.output(operand(0));
      result_.inputs[0] = predicate(operand(2));
    }
    const Text& number = operand(reduces ? 1 : 0);
    if (number.kind != Text::Kind::kInteger || number.bits != 0 ||
        operands_.size() != (reduces ? 3 : 1))
      throw Lacking{"named barriers"};
  }

  void collective(Collective operation, Operand offered, std::size_t mask_operand) {
    opcode_.take("sync");
    result_.run = run_collective;
    result_.flow = Flow::kCollective;
    result_.detail = static_cast<std::uint32_t>(operation);
    result_.inputs[0] = offered;
    result_.inputs[kMaskInput] = symbols_.input(operand(mask_operand), 4);
  }

  void shuffle() {
    collective(static_cast<Collective>(choose({"idx", "up", "down", "bfly"})),
               symbols_.input(operand(1), 4), 4);
    const std::vector<Text> outputs = operand(0).parts();
    for (std::size_t k = 0; k < std::min<std::size_t>(outputs.size(), 2); ++k)
      result_.outputs.at(k) = symbols_.output(outputs[k]);
    result_.inputs[1] = symbols_.input(operand(2), 4);
    result_.inputs[2] = symbols_.input(operand(3), 4);
  }

  void vote() {
    const auto after = [](Collective first, std::uint32_t count) {
      return static_cast<Collective>(static_cast<std::uint32_t>(first) + count);
    };
    Collective operation = Collective::kMatch;
    if (opcode_.name() == "vote") {
      operation = after(Collective::kAll, choose({"all", "any", "uni", "ballot"}));
    } else if (opcode_.name() == "redux") {
      operation = after(Collective::kAdd, choose({"add", "and", "or", "xor", "min", "max"}));
      if (operation >= Collective::kMinSigned && !opcode_.type().is_signed())
        operation = after(operation, 2);
    } else {
      choose({"any"});
    }
    if (type_bytes() != 4 || opcode_.type().is_float()) throw Lacking{};
    collective(operation, symbols_.input(operand(1), 4), 2);
    result_.outputs[0] = symbols_.output(operand(0));
  }

  void fence() {
    opcode_.ignore({"sc", "acq_rel"});
    result_ = {.run = run_fence, .detail = choose({"cta", "gl", "gpu", "sys"})};
  }

  // texture_sample.2d {r, g, b, a}, texture, x, y, z
  void texture_sample() {
    result_ = {.run = run_texture_sample, .detail = choose({"1d", "2d", "3d"})};
    const std::vector<Text> outputs = operand(0).parts();
    if (outputs.size() != result_.outputs.size()) throw Lacking{};
    for (std::size_t k = 0; k < outputs.size(); ++k) {
      result_.outputs.at(k) = symbols_.output(outputs[k]);
      result_.inputs.at(k) = symbols_.input(operand(1 + k), k == 0 ? 8 : 4);
    }
  }

  void other() {
    const std::string_view name = opcode_.name();
    if (name == "exit") {
      result_.flow = Flow::kExit;
    } else if (name == "trap") {
      result_.run = run_trap;
    } else if (name == "prefetch" || name == "prefetchu") {
      opcode_.ignore({""});
      result_.run = run_nothing;
    } else if (name == "activemask") {
      result_ = {.run = run_active_mask, .outputs = {symbols_.output(operand(0))}};
    } else if (name == "nanosleep") {
      result_ = {.run = run_sleep, .inputs = {symbols_.input(operand(0), 4)}};
    } else if (name == "texture_bytes") {
      use_form({run_texture_bytes, 8, {8}});
    } else if (name == "texture_sample") {
      texture_sample();
    } else if (name == "cvt") {
      use_form(conversion_form(opcode_));
    } else {
      const Form form = integer_form(opcode_);
      use_form(form.run != nullptr ? form : float_form(opcode_));
    }
  }

  const std::vector<Text>& operands_;
  Opcode opcode_;
  const Labels& labels_;
  Symbols& symbols_;
  Code& code_;
  Instruction result_;
};

}  // namespace

Instruction decode_instruction(const syntax::Statement& statement, const Labels& labels,
                               Symbols& symbols, Code& code) {
  Instruction instruction;
  try {
    instruction = InstructionDecoder(statement, labels, symbols, code).decode();
    if (!statement.guard.name.empty())
      instruction.guard = symbols.input({.name = statement.guard.name}, 4);
    instruction.is_guard_negated = statement.guard.is_negated;
    // clang writes a guard only on branches, but inline PTX may have one anywhere.
    const bool may_be_guarded =
        instruction.flow == Flow::kNext || instruction.flow == Flow::kBranch;
    if (instruction.guard.slots != 0 && !may_be_guarded)
      throw Lacking{fmt::format("a predicate on '{}'", statement.name)};
  } catch (const Lacking& lacking) {
    instruction = {.run = run_unsupported,
                   .detail = static_cast<std::uint32_t>(code.unsupported.size())};
    code.unsupported.push_back(
        lacking.what.empty() ? fmt::format("this form of the instruction '{}'", statement.name)
                             : lacking.what);
  }
  return instruction;
}

}  // namespace spillway::vgpu
