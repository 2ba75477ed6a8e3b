package io.github.oidmint.registry;

import java.net.Socket;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.Map;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** The {@code schema.registry.ssl.*} settings. Kafka reads them, so they mean what they mean for a broker. */
final class TlsSettings {
    private static final ConfigDef KEYS = new ConfigDef().withClientSslSupport();

    private TlsSettings() {}

    static boolean isKey(String key) {
        return KEYS.names().contains(key);
    }

    /** Leaves the JVM's own TLS set-up in force if there are no such settings. */
    static void apply(RegistrySettings settings, HttpClient.Builder client) {
        Map<String, String> given = settings.family("ssl.");
        if (given.isEmpty()) {
            return;
        }
        if (given.containsKey(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG)) {
            throw RegistrySettings.refusal(
                    RegistrySettings.PREFIX + SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG,
                    "oidmint reads keys and certificates only from stores and PEM text");
        }
        boolean checkHostName = !given.getOrDefault(SslConfigs.SSL_ENDPOINT_IDENTIFICATION_ALGORITHM_CONFIG, "https")
                .isBlank();
        try (DefaultSslEngineFactory factory = new DefaultSslEngineFactory()) {
            factory.configure(KEYS.parse(given));
            client.sslContext(checkHostName ? factory.sslContext() : forAnyHost(factory, given));
            // Only an engine tells which protocols and cipher suites the settings leave.
            client.sslParameters(factory.createClientSslEngine(null, -1, null).getSSLParameters());
        } catch (KafkaException | GeneralSecurityException | IllegalArgumentException e) {
            String cause = e.getCause() == null ? "" : " (" + e.getCause().getMessage() + ")";
            throw new ConfigException(
                    "The schema.registry.ssl settings do not work: %s%s. Check each store's location, type and password."
                            .formatted(e.getMessage(), cause));
        }
    }

    /** The JDK's HTTP client always asks for the host name check, so only a trust manager can leave it out. */
    private static SSLContext forAnyHost(DefaultSslEngineFactory stores, Map<String, String> given)
            throws GeneralSecurityException {
        String password = given.getOrDefault(
                SslConfigs.SSL_KEY_PASSWORD_CONFIG, given.get(SslConfigs.SSL_KEYSTORE_PASSWORD_CONFIG));
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(stores.keystore(), password == null ? null : password.strip().toCharArray());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(stores.truststore());
        TrustManager[] chainOnly = {new ChainOnly((X509TrustManager) trust.getTrustManagers()[0])};
        SSLContext context = SSLContext.getInstance(stores.sslContext().getProtocol());
        context.init(keys.getKeyManagers(), chainOnly, null);
        return context;
    }

    /** Checks the chain against the trust store, without looking at the connection that it came from. */
    private static final class ChainOnly extends X509ExtendedTrustManager {
        private final X509TrustManager trust;

        ChainOnly(X509TrustManager trust) {
            this.trust = trust;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            trust.checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkServerTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            trust.checkClientTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine)
                throws CertificateException {
            checkClientTrusted(chain, type);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return trust.getAcceptedIssuers();
        }
    }
}
