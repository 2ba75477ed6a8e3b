package io.github.oidmint.sandbox;

import static io.github.oidmint.sandbox.Ports.LOOPBACK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.oidmint.SetupException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RegistryServerTest {
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    private Path file;
    private RegistryServer server;

    @BeforeEach
    void startWithOneSchema(@TempDir Path folder) throws Exception {
        file = folder.resolve("new/schemas.jsonl");
        server = RegistryServer.start(LOOPBACK, 0, file);
        call("POST /subjects/a/versions", "{'schema':'[]'}", 200);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private JsonNode call(String line, String body, int status) throws Exception {
        String[] methodAndPath = line.split(" ", 2);
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(URI.create(server.url() + methodAndPath[1]))
                        .method(methodAndPath[0], BodyPublishers.ofString(body.replace('\'', '"')))
                        .build(),
                BodyHandlers.ofString());
        assertThat(response.statusCode()).isEqualTo(status);
        return new ObjectMapper().readTree(response.body());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            GET /subjects                   | ""              | ['a']
            GET /subjects/a/versions        | ""              | [1]
            GET /subjects/a/versions/latest | ""              | {'schema':'[]','subject':'a','version':1,'id':1}
            POST /subjects/a?deleted=false  | {'schema':'[]'} | {'schema':'[]','subject':'a','version':1,'id':1}
            GET /schemas/ids/1?subject=b    | ""              | {'schema':'[]'}
            GET /config                     | ""              | {'compatibilityLevel':'NONE'}
            """)
    void answersInConfluentsForm(String line, String body, String answer) throws Exception {
        assertThat(call(line, body, 200)).hasToString(answer.replace('\'', '"'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            GET /associations/resources/-/a | ""                                                  | 404 | 404
            GET /subjects/b/versions/1      | ""                                                  | 404 | 40401
            GET /subjects/a/versions/2      | ""                                                  | 404 | 40402
            GET /subjects/a/versions/x      | ""                                                  | 422 | 42202
            GET /schemas/ids/99999999999    | ""                                                  | 404 | 40403
            GET /config/a                   | ""                                                  | 404 | 40408
            PUT /config/a                   | {'compatibility':'SOME'}                            | 422 | 42203
            POST /subjects/a                | {'schema':'{}'}                                     | 404 | 40403
            POST /subjects/a/versions       | {                                                   | 400 | 400
            POST /subjects/a/versions       | {}                                                  | 422 | 42201
            POST /subjects/a/versions       | {'schema':'{}'}                                     | 422 | 42201
            POST /subjects/a/versions       | {'schema':'[\\'Undefined\\']'}                      | 422 | 42201
            POST /subjects/a/versions       | {'schema':'[]','references':[{'subject':'absent'}]} | 422 | 42201
            """)
    void refusesWithConfluentsCodes(String line, String body, int status, int code) throws Exception {
        assertThat(call(line, body, status).path("error_code").asInt()).isEqualTo(code);
    }

    @Test
    void refusesAnOversizedRequest() throws Exception {
        JsonNode error = call("POST /subjects/a/versions", " ".repeat(RegistryServer.MAX_REQUEST_BYTES + 1), 422);

        assertThat(error.path("message").asText()).contains("4 MiB");
    }

    @Test
    void hasTheSameIdsAndSettingsAfterARestart() throws Exception {
        JsonNode second = call("POST /subjects/b/versions", "{'schema':'{}','schemaType':'JSON'}", 200);
        call("PUT /config/b", "{'compatibility':'FULL'}", 200);

        server.close();
        server = RegistryServer.start(LOOPBACK, 0, file);

        assertThat(call("GET /subjects/b/versions/1", "", 200)).isEqualTo(second);
        assertThat(call("GET /config/b", "", 200)).hasToString("{\"compatibilityLevel\":\"FULL\"}");
    }

    @Test
    void namesAFileThatItCannotRead() throws Exception {
        Files.writeString(file, "{\"schema\":");

        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> RegistryServer.start(LOOPBACK, 0, file))
                .withMessageContaining(file.toString());
    }

    @Test
    void namesAPortThatIsTaken() {
        assertThatExceptionOfType(SetupException.class)
                .isThrownBy(() -> RegistryServer.start(LOOPBACK, server.port()))
                .withMessageContaining("registry cannot listen on 127.0.0.1:" + server.port());
    }
}
