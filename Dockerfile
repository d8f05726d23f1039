FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/walkscope \
    && /opt/walkscope/bin/pip install --no-cache-dir --constraint requirements.txt ".[eeg,images,redis]"

FROM python:3.11-slim
RUN useradd --create-home --uid 1000 walkscope && install -d -m 700 -o walkscope /data
COPY --from=build /opt/walkscope /opt/walkscope
USER 1000
ENV PATH=/opt/walkscope/bin:$PATH
ENV WALKSCOPE_DATA=/data
ARG DATASETS=--demos
# A new volume starts as a copy of these datasets. Building them also compiles the kernels.
RUN walkscope get "$DATASETS"
VOLUME /data
EXPOSE 8050
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:8050' + os.getenv('WALKSCOPE_URL_PREFIX', '').rstrip('/') + '/health')"]
CMD ["walkscope", "serve", "--hosted", "--host", "0.0.0.0", "--port", "8050"]
