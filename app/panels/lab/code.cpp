// The compiled code of one kernel, or what changed in it since A.
#include "app/panels/lab/code_view.hpp"
#include "app/panels/lab/lab.hpp"
#include "app/session/background.hpp"

namespace spillway::app {
namespace {

struct Subject {
  std::shared_ptr<const gpu::Program> program;
  std::string kernel;

  bool operator==(const Subject&) const = default;
  [[nodiscard]] gpu::Listing listing() const {
    return gpu::make_listing(*program, program->kernel(kernel));
  }
};

struct Shown {
  gpu::Listing b;
  std::optional<gpu::Listing> a = {};
  gpu::ListingDiff diff = {};
};

bool has_kernel(const gpu::Program& program, const std::string& name) {
  return std::ranges::find(program.kernels, name, &gpu::KernelReport::name) !=
         program.kernels.end();
}

std::string summary(const gpu::Listing& listing) {
  return fmt::format("{} registers, {} instructions, {} local loads, {} local stores",
                     listing.kernel.registers, grouped(listing.total.instructions),
                     listing.total.local_loads, listing.total.local_stores);
}

class CodeTab final : public Tab {
 public:
  void draw(Desk& desk) override {
    const Subject b = choose_kernel(desk);
    beside();
    pin_button(desk);
    ImGui::SameLine();
    ImGui::BeginDisabled(!desk.pinned || own_);
    desk.ui.checkbox("Diff with A", "What changed in the SASS since the pinned setting.",
                     wants_diff_);
    ImGui::EndDisabled();
    Subject a;
    if (wants_diff_ && desk.pinned && !own_) {
      const auto& [plan, program] = *desk.pinned;
      a = {program, has_kernel(*program, b.kernel) ? b.kernel : plan.force_launch().kernel};
    }
    if (a != a_ || b != b_) start(a, b);

    beside();
    if (work_.running()) {
      toolbar_text(kQuietColour, "nvdisasm is working...");
      desk.requests.more_frames = true;
    } else if (const Status& failure = work_.failure()) {
      wrapped(kAlarmColour, failure->message);
    } else if (const auto& shown = work_.value()) {
      show(desk, *shown);
    }
  }

 private:
  Subject choose_kernel(Desk& desk) {
    const Session& session = desk.session;
    std::vector<std::string> names;
    for (const gpu::KernelResources& kernel : session.resources())
      names.push_back(kernel.launch.kernel);
    const std::size_t running = names.size();
    if (desk.own_program) {
      for (const gpu::KernelReport& kernel : desk.own_program->kernels)
        names.push_back(kernel.name);
    }
    const auto program = [&] { return own_ ? desk.own_program : session.program(); };
    if (!program() || !has_kernel(*program(), kernel_)) {
      own_ = false;
      kernel_.clear();
    }
    const auto name = [&] {
      return kernel_.empty() ? session.plan().force_launch().kernel : kernel_;
    };
    if (const auto picked = desk.ui.narrow(12).choice(
            "Kernel", "Those that are running, and those of a file inspected under Your kernel.",
            name(), names)) {
      kernel_ = names[*picked];
      own_ = *picked >= running;
    }
    return {program(), name()};
  }

  void start(const Subject& a, const Subject& b) {
    a_ = a;
    b_ = b;
    is_new_ = true;
    work_.start([a, b](const std::stop_token&) {
      Shown shown{b.listing()};
      if (a.program) shown.diff = gpu::compare_listings(shown.a.emplace(a.listing()), shown.b);
      return shown;
    });
  }

  void show(Desk& desk, const Shown& shown) {
    if (std::exchange(is_new_, false)) view_.adopt(shown.b);
    const gpu::Cost& total = shown.b.total;
    const int local = total.local_loads + total.local_stores;
    const ImVec4 compiler = colour_of(Origin::kCompiler);
    desk.ui.note_fact("instructions", static_cast<double>(total.instructions));
    desk.ui.note_fact("local_accesses", static_cast<double>(local));

    if (shown.a) {
      toolbar_text(compiler, "A: " + summary(*shown.a));
      std::string changes;
      for (std::size_t k = 0; k < std::min<std::size_t>(shown.diff.opcodes.size(), 6); ++k) {
        const auto& count = shown.diff.opcodes[k];
        changes += fmt::format("{}{} {:+}", k == 0 ? "" : ", ", count.opcode, count.b - count.a);
      }
      text(compiler, fmt::format("B: {}. {}", summary(shown.b),
                                 changes.empty() ? "No opcode's count changed."
                                                 : "Largest changes: " + changes));
      desk.ui.note_fact("changes", changes);
      CodeView::draw_diff(*shown.a, shown.b, shown.diff, -em(2.4F));
    } else {
      if (desk.ui.button("Next spill",
                         "Go to the next load or store of local memory: a spill, or an array on "
                         "the stack. They are red.",
                         local > 0)) {
        view_.next_local_access(shown.b);
      }
      ImGui::SameLine();
      toolbar_text(compiler, summary(shown.b));
      view_.draw(desk.ui, shown.b, -em(2.4F));
    }
    copyable(desk, "Copy nvcc command", gpu::nvcc_command(*b_.program, shown.b.kernel));
  }

  std::string kernel_;  // empty: the force kernel, whichever that is
  bool own_ = false;
  bool wants_diff_ = false;
  Subject a_;
  Subject b_;
  Background<Shown> work_;
  bool is_new_ = false;
  CodeView view_;
};

}  // namespace

std::unique_ptr<Tab> code_tab() { return std::make_unique<CodeTab>(); }

}  // namespace spillway::app
