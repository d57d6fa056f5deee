#!/bin/bash
# One process on all the GPUs of one node. It queues itself again until it has the answer.
#   sbatch --job-name q27 one-node.sbatch count 27
#SBATCH --nodes=1 --ntasks=1 --gpus-per-node=8 --cpus-per-task=40 --mem=128G
#SBATCH --time=24:00:00 --requeue --open-mode=append

queens "$@" --backend gpu --journal "$SLURM_JOB_NAME.journal" --time-limit 23:50:00
status=$?
((status == 75)) || exit $status
scontrol requeue "$SLURM_JOB_ID"
