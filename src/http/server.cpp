#include "http/server.hpp"

#include "base/system/cores.hpp"
#include "http/loop/worker.hpp"

namespace linnet::http {

Server::Server(std::vector<Binding> bindings, const ServerOptions& options,
               const HandlerFactory& make_handler, const Log& log, Metrics& metrics)
    : bindings_(std::move(bindings)), group_(new WorkerGroup{options, log}) {
  for (const Binding& binding : bindings_) {
    if (binding.certificates != nullptr) binding.listener.delay_acknowledgements();
  }
  for (std::size_t i = 0; i < options.threads; ++i) {
    workers_.push_back(std::make_unique<Worker>(*group_, make_handler(), metrics));
    group_->workers.push_back(workers_.back().get());
  }
  for (const auto& worker : workers_) worker->start(bindings_);
  // Linux moves a thread to the core of whoever wakes it, so under load the HTTP threads queue on one core
  // while another idles. With fewer threads than cores they stay unpinned, since Linux knows better which
  // cores are free.
  if (const std::vector<int> cores = allowed_cores();
      options.pins_threads && cores.size() == workers_.size()) {
    for (std::size_t i = 0; i < cores.size(); ++i) workers_[i]->pin_to(cores[i]);
  }
}

Server::~Server() {
  // Workers hand connections to each other, so all stop accepting before any may end.
  for (const auto& worker : workers_) worker->stop_accepting().wait();
  bindings_.clear();
  group_->is_stopping = true;
  for (const auto& worker : workers_) worker->drain();
  for (const auto& worker : workers_) worker->join();
}

}  // namespace linnet::http
