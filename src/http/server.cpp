#include "http/server.hpp"

#include "base/cores.hpp"
#include "http/worker.hpp"

namespace linnet::http {

Server::Server(std::vector<Entrance> entrances, const ServerOptions& options,
               const HandlerFactory& make_handler, const Log& log, Metrics& metrics)
    : entrances_(std::move(entrances)), crew_(new Crew{options, log}) {
  for (const Entrance& entrance : entrances_) {
    if (entrance.certificates != nullptr) entrance.listener.delay_acknowledgements();
  }
  for (std::size_t i = 0; i < options.threads; ++i) {
    workers_.push_back(std::make_unique<Worker>(*crew_, make_handler(), metrics));
    crew_->workers.push_back(workers_.back().get());
  }
  for (const auto& worker : workers_) worker->start(entrances_);
  // Linux moves a thread to the core of whoever wakes it, so under load these queue on one core while another
  // idles. With fewer threads than cores, it knows better which of the cores are free.
  if (const std::vector<int> cores = allowed_cores();
      options.pins_threads && cores.size() == workers_.size()) {
    for (std::size_t i = 0; i < cores.size(); ++i) workers_[i]->pin_to(cores[i]);
  }
}

Server::~Server() {
  // Workers hand connections to each other, so all stop accepting before any may end.
  for (const auto& worker : workers_) worker->stop_accepting().wait();
  entrances_.clear();
  crew_->is_stopping = true;
  for (const auto& worker : workers_) worker->drain();
  for (const auto& worker : workers_) worker->join();
}

}  // namespace linnet::http
