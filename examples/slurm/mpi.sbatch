#!/bin/bash
# One MPI rank on each of 16 nodes, for a build with -DQUEENS_MPI=ON. It queues itself again until it has the answer.
#   sbatch --job-name q28 mpi.sbatch count 28
#SBATCH --nodes=16 --ntasks-per-node=1 --gpus-per-node=4 --cpus-per-task=20 --mem=128G
#SBATCH --time=24:00:00 --requeue --open-mode=append

# Add --mpi=pmix for Open MPI, or --mpi=pmi2 for MPICH, unless that is the site's default. Some versions of srun do not
# take --cpus-per-task from the job.
launch=(srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit=1)
# Or with Open MPI's own launcher, which would otherwise bind each rank to one core or socket:
#   launch=(mpirun --map-by ppr:1:node --bind-to none)

# A launcher kills the other ranks when one exits with 75, and may then report the signal instead. So a rank that ran out
# of time leaves a file and exits with 0.
export stopped=$SLURM_JOB_NAME.stopped
rm -f "$stopped"
# shellcheck disable=SC2016
"${launch[@]}" bash -c 'queens "$@"; status=$?; ((status == 75)) || exit $status; touch "$stopped"' rank \
  "$@" --backend gpu --journal "$SLURM_JOB_NAME.journal" --time-limit 23:50:00 || exit
if rm "$stopped" 2>/dev/null; then scontrol requeue "$SLURM_JOB_ID"; fi
