linnet_library(doctor
  PUBLIC linnet_accounts linnet_base linnet_certificates)
