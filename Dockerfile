# The headless test server. docs/testing.md says how to run it.
FROM debian:bookworm-slim

COPY . /opt/operate
# The same set-up as on a developer's machine and in CI. tini reaps what the programs under test leave behind.
RUN /opt/operate/scripts/run --headless --version \
    && apt-get install -y --no-install-recommends chromium curl tini \
    && rm -rf /var/lib/apt/lists/* /root/.cache \
    && install -d -m 1777 /tmp/.X11-unix \
    && useradd --create-home operate

USER operate
WORKDIR /home/operate
# Commands and skills need no model. To add the planner, name a server: the image holds no engine.
ENV PATH=/opt/operate/.venv/bin:$PATH LANG=C.UTF-8 OPERATE_MODEL=none
VOLUME /home/operate
EXPOSE 8000
HEALTHCHECK CMD ["curl", "-fsS", "--noproxy", "*", "http://127.0.0.1:8000/api/health"]
ENTRYPOINT ["tini", "--", "operate", "serve", "--headless", "--host", "0.0.0.0"]
