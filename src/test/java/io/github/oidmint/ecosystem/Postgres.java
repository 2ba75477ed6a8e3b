package io.github.oidmint.ecosystem;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.oidmint.sandbox.FreePorts;
import io.github.oidmint.testing.TestProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.BsonDocument;

/** A real PostgreSQL server on loopback that trusts its one user. */
final class Postgres implements AutoCloseable {
    /** PostgreSQL refuses to run as root, so root lends it the user {@code nobody}. */
    private static final boolean AS_NOBODY = System.getProperty("user.name").equals("root");

    private final Path folder;
    private final String user;
    private final String database;
    private final int port;
    private final TestProcess server;

    Postgres(Path folder, String user, String database) throws IOException {
        this.folder = folder;
        this.user = user;
        this.database = database;
        if (AS_NOBODY) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
        run(
                "initdb",
                "--pgdata=data",
                "--auth=trust",
                "--username=" + user,
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        // It takes no port 0.
        port = FreePorts.next();
        server = start(
                "postgres",
                "-Ddata",
                "--port=" + port,
                "--listen_addresses=127.0.0.1",
                "--unix_socket_directories=",
                "--wal_level=logical",
                "--fsync=off");
        server.awaitOutput("ready to accept connections");
        psql("postgres", "CREATE DATABASE " + database);
    }

    /** Where Debezium finds it. */
    Map<String, String> address() {
        return Map.of("database.hostname", "127.0.0.1", "database.port", String.valueOf(port));
    }

    /** The result of a query whose one column is Extended JSON. */
    List<BsonDocument> documents(String query) {
        return sql(query).stream().map(BsonDocument::parse).toList();
    }

    /** Runs statements in one transaction, and returns a line for each row. */
    List<String> sql(String statements) {
        return psql(database, statements).lines().toList();
    }

    private String psql(String database, String statements) {
        String address = "postgresql://%s@127.0.0.1:%s/%s?client_encoding=UTF8".formatted(user, port, database);
        return run("psql", "--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--command=" + statements, address);
    }

    private String run(String program, String... args) {
        try (TestProcess process = start(program, args)) {
            assertThat(process.awaitExit()).as(process::err).isZero();
            return process.out();
        }
    }

    private TestProcess start(String program, String... args) {
        List<String> command = new ArrayList<>();
        if (AS_NOBODY) {
            command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
        }
        command.add(Part.installed("conda/bin/" + program));
        command.addAll(List.of(args));
        return new TestProcess(program, new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** SIGINT also ends its sessions and frees its shared memory. */
    @Override
    public void close() {
        server.signal("INT");
        server.awaitExit();
    }
}
