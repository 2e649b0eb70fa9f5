#pragma once

#include "api/native/api_call.hpp"

namespace linnet::api {

/// An attempt with this password, and with what the request shows of the browser that sent it.
PasswordAttempt attempt_with(std::string password, const ApiCall& call);
/// Signs a browser in.
http::Response with_session(http::Response response, const Issued<Session>& session, const User& user,
                            const ApiCall& call);

}  // namespace linnet::api
