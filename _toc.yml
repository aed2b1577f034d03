format: jb-book
root: book/intro
parts:
  - caption: Start here
    chapters:
      - file: book/get-started
  - caption: I. Logistic regression
    numbered: 2
    chapters:
      - file: book/logistic/odds
      - file: book/logistic/likelihood
      - file: book/logistic/newton
      - file: book/logistic/interpreting
      - file: book/logistic/judging
      - file: book/logistic/regularisation
      - file: book/labs/classification
      - file: book/logistic/optimizers
      - file: book/logistic/categories
      - file: book/cases/bank
      - file: book/assignments/logistic
  - caption: II. Principal components
    numbered: 2
    chapters:
      - file: book/pca/unsupervised
      - file: book/pca/eigen
      - file: book/pca/derivation
      - file: book/pca/practice
      - file: book/labs/usarrests
      - file: book/labs/digits
      - file: book/labs/tennis
      - file: book/labs/nyt
      - file: book/pca/beyond
      - file: book/assignments/pca
      - file: book/assignments/nyt
  - caption: III. Clustering
    numbered: 2
    chapters:
      - file: book/clustering/kmeans
      - file: book/clustering/kmeans-practice
      - file: book/labs/wine
      - file: book/clustering/hierarchical
      - file: book/labs/nci60
      - file: book/clustering/dbscan
      - file: book/labs/nyt-topics
      - file: book/cases/retail
      - file: book/assignments/clustering
  - caption: On your own
    chapters:
      - file: book/practice
      - file: book/own-data
      - file: book/assignments/project
  - caption: Reference
    chapters:
      - file: book/reference/notation
      - file: book/reference/glossary
      - file: book/reference/api
      - file: book/reference/equivalents
      - file: book/reference/data
      - file: book/reference/reading
