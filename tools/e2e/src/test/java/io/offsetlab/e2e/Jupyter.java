package io.offsetlab.e2e;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.offsetlab.internal.support.Await;
import io.offsetlab.internal.support.Folders;
import io.offsetlab.internal.support.Jvm;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A running JupyterLab, spoken to as its own front end does. */
final class Jupyter implements AutoCloseable {
  private static final Pattern ADDRESS =
      Pattern.compile("(http://127\\.0\\.0\\.1:\\d+)/\\S*token=(\\w+)");

  final Process process;
  final String origin;
  final String token;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Jupyter(ProcessBuilder command, Path log) {
    process = Jvm.start(command.redirectErrorStream(true).redirectOutput(log.toFile()));
    Matcher address =
        ADDRESS.matcher(
            Await.value(
                "Jupyter's address",
                Duration.ofMinutes(3),
                () -> Folders.readIfPresent(log),
                text -> ADDRESS.matcher(text).find() || !process.isAlive()));
    assertThat(address.find()).as(Folders.readIfPresent(log)).isTrue();
    origin = address.group(1);
    token = address.group(2);
  }

  HttpResponse<String> request(String method, String path, String body) {
    return http.sendAsync(
            HttpRequest.newBuilder(URI.create(origin + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }

  static List<String> codeCells(Path notebook) {
    return JsonParser.parseString(Folders.readIfPresent(notebook))
        .getAsJsonObject()
        .getAsJsonArray("cells")
        .asList()
        .stream()
        .map(JsonElement::getAsJsonObject)
        .filter(cell -> cell.get("cell_type").getAsString().equals("code"))
        .map(
            cell ->
                cell.getAsJsonArray("source").asList().stream()
                    .map(JsonElement::getAsString)
                    .collect(joining()))
        .toList();
  }

  /** Writes a notebook with these code cells and no outputs. */
  static Path writeNotebook(Path file, String... cells) {
    List<JsonObject> all = new ArrayList<>();
    for (String source : cells) {
      JsonObject cell =
          JsonParser.parseString(
                  "{cell_type: 'code', metadata: {}, outputs: [], execution_count: null}")
              .getAsJsonObject();
      cell.addProperty("id", "cell-" + all.size());
      cell.addProperty("source", source);
      all.add(cell);
    }
    Folders.write(
        file,
        """
        {"nbformat": 4, "nbformat_minor": 5, "cells": %s,
         "metadata": {"kernelspec": {"name": "java", "display_name": "Java", "language": "java"}}}
        """
            .formatted(all));
    return file;
  }

  Session newKernel() {
    String id =
        JsonParser.parseString(
                request("POST", "/api/kernels?token=" + token, "{\"name\": \"java\"}").body())
            .getAsJsonObject()
            .get("id")
            .getAsString();
    return new Session(id);
  }

  /** One kernel. */
  final class Session implements WebSocket.Listener {
    private final BlockingQueue<JsonObject> messages = new LinkedBlockingQueue<>();
    private final StringBuilder partial = new StringBuilder();
    private final WebSocket socket;

    Session(String id) {
      socket =
          http.newWebSocketBuilder()
              .buildAsync(
                  URI.create(
                      origin.replace("http", "ws")
                          + "/api/kernels/"
                          + id
                          + "/channels?token="
                          + token),
                  this)
              .join();
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
      partial.append(text);
      if (last) {
        messages.add(JsonParser.parseString(partial.toString()).getAsJsonObject());
        partial.setLength(0);
      }
      from.request(1);
      return null;
    }

    /** Runs a cell, and returns what it printed. Fails if the cell does. */
    String run(String code) throws InterruptedException {
      StringBuilder printed = new StringBuilder();
      for (JsonObject body : execute(code)) {
        assertThat(body.has("traceback")).as("%s%n%s", code, body).isFalse();
        printed.append(body.has("text") ? body.get("text").getAsString() : "");
      }
      return printed.toString();
    }

    /** Runs a cell, and returns all that the kernel said of it. */
    List<JsonObject> execute(String code) throws InterruptedException {
      return ask(
          "execute",
          Map.of(
              "code",
              code,
              "silent",
              false,
              "store_history",
              true,
              "user_expressions",
              Map.of(),
              "allow_stdin",
              false,
              "stop_on_error",
              true));
    }

    /** What Shift-Tab shows on the name of the method that some code calls. */
    String inspect(String code) throws InterruptedException {
      return ask(
              "inspect",
              Map.of("code", code, "cursor_pos", code.indexOf('(') - 1, "detail_level", 0))
          .toString();
    }

    private List<JsonObject> ask(String kind, Map<String, Object> content)
        throws InterruptedException {
      String id = UUID.randomUUID().toString();
      Map<String, Object> header =
          Map.of(
              "msg_id",
              id,
              "msg_type",
              kind + "_request",
              "session",
              "test",
              "username",
              "",
              "version",
              "5.3",
              "date",
              Instant.now().toString());
      Map<String, Object> request =
          Map.of(
              "header",
              header,
              "parent_header",
              Map.of(),
              "metadata",
              Map.of(),
              "channel",
              "shell",
              "content",
              content);
      socket.sendText(new Gson().toJson(request), true).join();
      List<JsonObject> bodies = new ArrayList<>();
      // The reply and the outputs come by different channels, so either may end last.
      boolean replied = false;
      boolean idle = false;
      while (!replied || !idle) {
        JsonObject message =
            requireNonNull(messages.poll(10, TimeUnit.MINUTES), "the kernel went silent");
        if (message.get("parent_header").toString().contains(id)) {
          JsonObject body = message.getAsJsonObject("content");
          bodies.add(body);
          replied |= message.get("channel").getAsString().equals("shell");
          idle |=
              body.has("execution_state")
                  && body.get("execution_state").getAsString().equals("idle");
        }
      }
      return bodies;
    }
  }

  @Override
  public void close() {
    Jvm.kill(process);
  }
}
