#pragma once

#include <libpq-fe.h>

#include "base/system/shared_library.hpp"

namespace linnet::postgres {

/// The functions of libpq, which is loaded at run time. Any thread may call them through `libpq()`, once
/// `load_library<Libpq>()` has succeeded.
struct Libpq : SharedLibrary {
  Libpq() : SharedLibrary("libpq.so.5", "libpq5") {}

  LINNET_FUNCTION(PQclear);
  LINNET_FUNCTION(PQconnectdbParams);
  LINNET_FUNCTION(PQconninfoFree);
  LINNET_FUNCTION(PQconninfoParse);
  LINNET_FUNCTION(PQconsumeInput);
  LINNET_FUNCTION(PQenterPipelineMode);
  LINNET_FUNCTION(PQerrorMessage);
  LINNET_FUNCTION(PQfinish);
  LINNET_FUNCTION(PQflush);
  LINNET_FUNCTION(PQgetResult);
  LINNET_FUNCTION(PQgetisnull);
  LINNET_FUNCTION(PQgetlength);
  LINNET_FUNCTION(PQgetvalue);
  LINNET_FUNCTION(PQisBusy);
  LINNET_FUNCTION(PQntuples);
  LINNET_FUNCTION(PQpipelineSync);
  LINNET_FUNCTION(PQresultErrorField);
  LINNET_FUNCTION(PQresultErrorMessage);
  LINNET_FUNCTION(PQresultStatus);
  LINNET_FUNCTION(PQsendPrepare);
  LINNET_FUNCTION(PQsendQueryParams);
  LINNET_FUNCTION(PQsendQueryPrepared);
  LINNET_FUNCTION(PQsetNoticeProcessor);
  LINNET_FUNCTION(PQsetnonblocking);
  LINNET_FUNCTION(PQsocket);
  LINNET_FUNCTION(PQstatus);
};

inline const Libpq& libpq() { return functions_of<Libpq>(); }

}  // namespace linnet::postgres
