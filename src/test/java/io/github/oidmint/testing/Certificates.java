package io.github.oidmint.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed key made with the JDK's keytool, and a trust store that holds its certificate. Both are PKCS12. */
public record Certificates(Path keyStore, Path trustStore) {
    /** Opens both stores and the key. */
    public static final String PASSWORD = "store-secret-7f3a";

    public static final String TYPE = "PKCS12";

    private static final String ALIAS = "test";

    /** Makes stores in the folder that are valid for {@code localhost} and {@code 127.0.0.1}. */
    public static Certificates create(Path folder) {
        return create(folder, "dns:localhost,ip:127.0.0.1");
    }

    /** Makes stores in the folder that are valid for other names, written as for keytool: {@code dns:a,ip:b}. */
    public static Certificates create(Path folder, String names) {
        try {
            Path own = Files.createTempDirectory(folder, "certificates");
            var stores = new Certificates(own.resolve("keystore.p12"), own.resolve("truststore.p12"));
            stores.generateKey(names);
            stores.writeTrustStore();
            return stores;
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException("Cannot make test certificates", e);
        }
    }

    public String certificatePem() throws IOException, GeneralSecurityException {
        return pem("CERTIFICATE", load(keyStore).getCertificate(ALIAS).getEncoded());
    }

    /** The key in PKCS#8, not encrypted. */
    public String privateKeyPem() throws IOException, GeneralSecurityException {
        return pem(
                "PRIVATE KEY",
                load(keyStore).getKey(ALIAS, PASSWORD.toCharArray()).getEncoded());
    }

    /** A context that presents this key and trusts only its certificate. */
    public SSLContext sslContext() throws IOException, GeneralSecurityException {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(load(keyStore), PASSWORD.toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(load(trustStore));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private void generateKey(String names) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of("-J-XX:TieredStopAtLevel=1", "-genkeypair", "-keyalg", "EC", "-validity", "2"));
        command.addAll(List.of("-alias", ALIAS, "-dname", "CN=oidmint-test", "-ext", "san=" + names));
        command.addAll(List.of("-keystore", keyStore.toString(), "-storetype", TYPE, "-storepass", PASSWORD));
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.waitFor() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    private void writeTrustStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(TYPE);
        store.load(null, null);
        store.setCertificateEntry(ALIAS, load(keyStore).getCertificate(ALIAS));
        try (OutputStream out = Files.newOutputStream(trustStore)) {
            store.store(out, PASSWORD.toCharArray());
        }
    }

    private static KeyStore load(Path file) throws IOException, GeneralSecurityException {
        return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    }

    private static String pem(String label, byte[] content) {
        String base64 = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII)).encodeToString(content);
        return "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, base64, label);
    }
}
