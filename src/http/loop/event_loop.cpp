#include "http/loop/event_loop.hpp"

#include <sys/eventfd.h>

#include <stdexcept>

namespace linnet::http {

EventLoop::EventLoop() : epoll_(epoll_create1(EPOLL_CLOEXEC)), wake_(eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
  // Edge-triggered, an eventfd fires at each write and never needs reading.
  if (!epoll_ || !wake_ || !watch(wake_.get(), EPOLLIN | EPOLLET, *this)) {
    throw std::runtime_error("Cannot start an event loop: " + last_system_error());
  }
}

void EventLoop::post(Job job) {
  const std::scoped_lock lock(mutex_);
  posted_.push_back(std::move(job));
  // If other jobs are waiting, the first of them has already woken the loop.
  if (posted_.size() == 1) eventfd_write(wake_.get(), 1);
}

bool EventLoop::watch(int descriptor, std::uint32_t events, Watcher& watcher) {
  epoll_event event{events, {&watcher}};
  return epoll_ctl(epoll_.get(), EPOLL_CTL_ADD, descriptor, &event) == 0;
}

bool EventLoop::rewatch(int descriptor, std::uint32_t events, Watcher& watcher) {
  epoll_event event{events, {&watcher}};
  return epoll_ctl(epoll_.get(), EPOLL_CTL_MOD, descriptor, &event) == 0 ||
         watch(descriptor, events, watcher);
}

void EventLoop::forget(int descriptor) { epoll_ctl(epoll_.get(), EPOLL_CTL_DEL, descriptor, nullptr); }

void EventLoop::turn(std::chrono::milliseconds longest) {
  const int count = epoll_wait(epoll_.get(), events_.data(), static_cast<int>(events_.size()),
                               static_cast<int>(longest.count()));
  now_ = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i) static_cast<Watcher*>(events_[i].data.ptr)->on_events(events_[i].events);

  if (!std::exchange(was_woken_, false)) return;
  {
    const std::scoped_lock lock(mutex_);
    running_.swap(posted_);
  }
  for (Job& job : running_) run(job);
  running_.clear();
}

void EventLoop::on_events(std::uint32_t /*events*/) { was_woken_ = true; }

}  // namespace linnet::http
