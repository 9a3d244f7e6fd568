# shellcheck shell=bash disable=SC2034
# Your cluster's details. Source this file before sbatch; each job sources it again.

account=
partition=
modules=()
launcher=(srun --mpi=pmix) # or (mpirun), where srun lacks PMIx
cevo=${CEVO:-cevo}
requeues=20 # after so many, a job gives up

if [[ $account ]]; then export SBATCH_ACCOUNT=$account; fi
if [[ $partition ]]; then export SBATCH_PARTITION=$partition; fi
if ((${#modules[@]})); then module load "${modules[@]}"; fi

# Where one rank dies, srun must end the rest.
export SLURM_KILL_BAD_EXIT=1
# SLURM runs a copy of a script, which could not otherwise find this folder.
CEVO_JOBS=$(dirname "$(realpath "${BASH_SOURCE[0]:-$0}")")
export CEVO_JOBS
