name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - name: Install the grader's sandbox, and WebKit
        # The runner has Chrome, Firefox and geckodriver.
        # Ubuntu 24.04 denies bubblewrap its user namespace by default.
        run: |
          sudo apt-get update
          sudo apt-get install -y bubblewrap webkit2gtk-driver xvfb
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: make data
      - run: make lint
      - run: make test TESTFLAGS="--allow-skips=none -m ''"

  build:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    env:
      BOOK_REPO_URL: ${{ vars.BOOK_REPO_URL }}
      BOOK_REPO_BRANCH: ${{ vars.BOOK_REPO_BRANCH }}
      BOOK_SITE_URL: ${{ vars.BOOK_SITE_URL }}
      BOOK_JUPYTERHUB_URL: ${{ vars.BOOK_JUPYTERHUB_URL }}
    steps:
      - name: Keep the launch buttons away from the solutions
        run: |
          students="${BOOK_REPO_URL%/}"
          students="${students%.git}"
          here="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          if [ "${students,,}" = "${here,,}" ]; then
            echo "::error::BOOK_REPO_URL must name the students' copy, not this repository."
            exit 1
          fi
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: constraints.txt
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          cache: npm
      - run: make pdf
      - run: cp -r _build/book.pdf _build/handouts _build/html/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
