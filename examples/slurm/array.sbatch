#!/bin/bash
# A shard on each of 64 GPUs. Each queues itself again until it is done.
#   sbatch --job-name q28 array.sbatch count 28
#   queens status q28-*.journal
#   queens merge q28-*.journal
#SBATCH --array=0-63 --nodes=1 --ntasks=1 --gpus-per-node=1 --cpus-per-task=6 --mem=32G
#SBATCH --time=12:00:00 --requeue --open-mode=append

# Not the array's length, so that `sbatch --array=3,7-9` runs just those again.
shards=64

queens "$@" --backend gpu --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --journal "$SLURM_JOB_NAME-$SLURM_ARRAY_TASK_ID.journal" --time-limit 11:50:00
status=$?
((status == 75)) || exit $status
# Not SLURM_JOB_ID, which for one task is the number of the whole array.
scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
