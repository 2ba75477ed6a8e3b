package io.github.oidmint.registry;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code schema.registry.url}.
 *
 * @param base scheme, host, port and path, without a final slash; safe to show
 * @param rawUserInfo the credentials that the entry had, still percent-encoded
 */
record RegistryUrl(String base, @Nullable String rawUserInfo) {
    static final int MAX_PORT = 65_535;

    static List<RegistryUrl> parseList(RegistrySettings settings) {
        List<RegistryUrl> urls = new ArrayList<>();
        for (String entry : settings.text("url").orElse("").split(",", -1)) {
            if (!entry.isBlank()) {
                urls.add(parse(entry.strip(), urls.size() + 1));
            }
        }
        if (urls.isEmpty()) {
            throw new ConfigException(
                    "schema.registry.url is not set. Set it to the registry's address, such as http://localhost:8081.");
        }
        return urls;
    }

    private static RegistryUrl parse(String entry, int position) {
        URI uri;
        try {
            uri = new URI(entry).parseServerAuthority();
        } catch (URISyntaxException e) {
            throw invalid(position, e.getReason());
        }
        String scheme = String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT);
        if (!scheme.matches("https?") || uri.getHost() == null) {
            throw invalid(position, "It does not start with http:// or https:// and a host");
        }
        if (uri.getPort() > MAX_PORT) {
            throw invalid(position, "Its port is over 65535");
        }
        // A password with one of / ? # in it ends the authority early, and would be shown as part of the address.
        if (uri.getRawPath().contains("@") || uri.getRawQuery() != null || uri.getRawFragment() != null) {
            throw invalid(position, "It has a query, a fragment, or an @ in its path");
        }
        String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
        String path = uri.getRawPath().replaceFirst("/+$", "");
        return new RegistryUrl(scheme + "://" + uri.getHost() + port + path, uri.getRawUserInfo());
    }

    /** Names the entry by position, since there is no telling which part of a broken URL is the password. */
    private static ConfigException invalid(int position, String why) {
        return new ConfigException(("Entry %s of schema.registry.url is not valid. %s. "
                        + "Write it as http[s]://[user:password@]host[:port][/path], with no underscore in the host, "
                        + "and percent-encode the user and the password.")
                .formatted(position, why));
    }

    @Override
    public String toString() {
        return base;
    }
}
