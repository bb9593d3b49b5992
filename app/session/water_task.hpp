// Slow work on a copy of the water, such as a step on the virtual GPU. The session's worker only
// makes the copy. The work has a thread of its own, so the water moves on meanwhile.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <thread>

#include "app/session/background.hpp"
#include "app/session/session.hpp"

namespace spillway::app {

template <class Value>
class WaterTask {
 public:
  // It may throw Error, and it must return soon after a stop request.
  using Work = std::function<Value(const Model&, const State&, const std::stop_token&)>;

  // Earlier work is told to stop.
  void start(Session& session, Work work) {
    clear();
    copying_ = session.post([this, work = std::move(work), round = round_](Solver& solver) {
      const auto water = std::make_shared<const Water>(solver.model(), solver.state());
      return [this, work, round, water] {
        if (round == round_) background_.start(std::bind_front(run, work, water));
      };
    });
  }

  void clear() {
    ++round_;
    copying_ = {};
    background_.clear();
  }

  // Also collects the result, if the work has finished.
  bool running() { return copying_.pending() || background_.running(); }
  // Null until the work has finished without a failure.
  [[nodiscard]] std::shared_ptr<Value> value() const {
    return background_.value().value_or(nullptr);
  }
  [[nodiscard]] const Status& failure() const { return background_.failure(); }

 private:
  struct Water {
    Model model;
    State state;
  };

  // A slider asks for new work in every frame. The short wait keeps all but the last from starting.
  static std::shared_ptr<Value> run(const Work& work, const std::shared_ptr<const Water>& water,
                                    const std::stop_token& stop) {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    if (stop.stop_requested()) return nullptr;
    return std::make_shared<Value>(work(water->model, water->state, stop));
  }

  int round_ = 0;  // a copy is used only in the round that asked for it
  Ticket copying_;
  Background<std::shared_ptr<Value>> background_;
};

}  // namespace spillway::app
