# shellcheck shell=bash disable=SC2034
# Your cluster's details. Source this file before sbatch; each job sources it again.

account=
partition=
modules=()
launcher=(srun --mpi=pmix)

if [[ $account ]]; then export SBATCH_ACCOUNT=$account; fi
if [[ $partition ]]; then export SBATCH_PARTITION=$partition; fi
if ((${#modules[@]})); then module load "${modules[@]}"; fi
