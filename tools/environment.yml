# All that cevo needs to build, run, test and report, for a machine where you have no root.
name: cevo
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake
  - make
  - pkg-config
  - openmpi
  - petsc=*=real*
  - scalapack
  - libblas=*=*openblas
  - openblas
  - hdf5=2.*=mpi_openmpi*
  - igraph
  - libxgboost=*=cpu*
  - libarchive
  - glib
  # The report.
  - python
  - pip
  - h5py
  - pandas
  - matplotlib-base
  - jinja2
  # The tests.
  - cmocka
  - pytest
  - python-igraph
  - scikit-learn
  - setuptools
  - groff
