#!/bin/sh
# Runs mpirun as on two machines: two new network namespaces, joined to each other and to nothing else.
# It is also the launcher's stand-in for ssh, which enters the second one.
#
# usage: unshare --map-root-user --net namespaces.sh MPIRUN_ARGUMENTS...
set -e
if [ -n "$FAR_PID" ]; then
  while [ "$1" != 10.0.0.2 ]; do shift; done
  shift
  exec nsenter --target "$FAR_PID" --net --uts sh -c "$*"
fi

unshare --net --uts sleep 300 &
export FAR_PID=$!
trap 'kill $FAR_PID' EXIT
until [ "$(readlink /proc/$FAR_PID/ns/net)" != "$(readlink /proc/$$/ns/net)" ]; do sleep 0.01; done
ip link add near type veth peer name far netns "$FAR_PID"
configure='ip link set lo up && ip address add "$2/24" dev "$1" && ip link set "$1" up'
sh -c "$configure" - near 10.0.0.1
nsenter --target "$FAR_PID" --net --uts sh -c "hostname far && $configure" - far 10.0.0.2

export OMPI_MCA_plm_rsh_agent="$0" PRTE_MCA_plm_ssh_agent="$0" OMPI_MCA_pml=ob1 OMPI_MCA_btl=tcp,self
mpirun --host 10.0.0.1,10.0.0.2 --bind-to none "$@"
