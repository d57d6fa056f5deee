# All that ./run and `pip install .` need, without root:
#   conda env create -f environment.yml && conda activate queens
# For NVIDIA GPUs, where no nvcc is on the PATH, see docs/library.md.
name: queens
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx >=16
  - cmake >=4.4
  - ninja
  - catch2
  - cli11 >=2.1
  - fmt >=9.1
  - libhwy >=1.0.3
  - libsqlite
  - nlohmann_json >=3.11.2
  - python >=3.10
  - pip
