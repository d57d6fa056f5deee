# All that ./run and `pip install .` need, without root:
#   conda env create -f environment.yml && conda activate queens
name: queens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - catch2
  - cli11 >=2.1
  - fmt >=9.1
  - libhwy >=1.0.3
  - libsqlite
  - nlohmann_json >=3.11.2
  - python >=3.10
  - pip
  # For NVIDIA GPUs, where no nvcc is on the PATH. Take a version no newer than `nvidia-smi` shows.
  # - cuda-nvcc 12.*
