//! Addresses, and the sites that consent is given for.

use url::Url;

use super::errand::failure;
use crate::api::Problem;

const MAX_URL_BYTES: usize = 8 << 10;

/// The page that an agent means by `text`. Without a scheme it is https, or http on this computer.
pub(super) fn address(text: &str) -> Result<Url, Problem> {
    let text = text.trim();
    if text.len() > MAX_URL_BYTES {
        return Err(failure(format!("An address can have at most {MAX_URL_BYTES} bytes.")));
    }
    let first = text.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) = first.split_once(':').unwrap_or((first, "0"));
    let is_local = host == "localhost" || host.starts_with("127.");
    let url = match (is_local || host.contains('.')) && port.parse::<u16>().is_ok() {
        true => Url::parse(&format!("{}://{text}", if is_local { "http" } else { "https" })),
        false => Url::parse(text),
    };
    let url =
        url.map_err(|error| failure(format!("That isn't an http or https address: {error}.")))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(failure("An address can't hold a user name or a password."));
    }
    of_page(url.as_str()).map(|_| url)
}

/// The host without `www.`, and its port unless that is the usual one. `None` for anything but a web page.
pub(super) fn of(url: &str) -> Option<String> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let host = url.host_str()?.trim_end_matches('.');
    let host = host.strip_prefix("www.").unwrap_or(host);
    Some(url.port().map_or_else(|| host.into(), |port| format!("{host}:{port}")))
}

/// The sites whose addresses are in the query of `url`, as they are for a page that redirects.
pub(super) fn passed_on(url: &str) -> Vec<String> {
    let Ok(url) = Url::parse(url) else { return Vec::new() };
    url.query_pairs().flat_map(|(key, value)| [of(&key), of(&value)]).flatten().collect()
}

pub(super) fn of_page(url: &str) -> Result<String, Problem> {
    of(url).ok_or_else(|| failure("Only http and https pages can be used."))
}

/// Whether `site`, or a domain that it is under, is among `patterns`.
pub(super) fn is_among(site: &str, patterns: &[String]) -> bool {
    let host = site.rsplit_once(':').map_or(site, |(host, _)| host);
    let parents = site.match_indices('.').map(|(at, _)| at + 1);
    let mut names = [0].into_iter().chain(parents).flat_map(|at| [site.get(at..), host.get(at..)]);
    names.any(|name| name.is_some_and(|name| patterns.iter().any(|it| fits(name, it))))
}

fn fits(name: &str, pattern: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return name == pattern };
    let Some(name) = name.strip_prefix(start) else { return false };
    (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| fits(end, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_pages_have_an_address() {
        for (text, url) in [
            (" example.com/a?b ", "https://example.com/a?b"),
            ("localhost:8080", "http://localhost:8080/"),
            ("HTTP://Example.com", "http://example.com/"),
        ] {
            assert_eq!(address(text).unwrap().as_str(), url);
        }
        for text in [
            "",
            "notes",
            "javascript:1",
            "file:///a.txt",
            "data:text/html,a.b",
            "chrome://settings",
            "view-source:https://example.com",
            "https://example.com@example.org",
        ] {
            assert!(address(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_site_is_a_host_and_its_port() {
        assert_eq!(of("https://www.example.com.:443/a"), of("http://example.com"));
        assert_ne!(of("https://a.example.com"), of("https://example.com"));
        assert_eq!(of("http://127.0.0.1:81/").as_deref(), Some("127.0.0.1:81"));
        assert_eq!(
            passed_on("https://example.com/go?q=a.b&to=https%3A%2F%2Fexample.org/x"),
            ["example.org"]
        );
    }

    #[test]
    fn sensitive_sites_cover_their_subdomains_and_ports() {
        let patterns = crate::config::Browser::default().sensitive_sites;
        for site in ["fr.linkedin.com", "linkedin.com:8443", "mail.google.com", "kbbank.example"] {
            assert!(is_among(site, &patterns), "{site}");
        }
        for site in ["notlinkedin.com", "email.example", "google.com", "[::1]"] {
            assert!(!is_among(site, &patterns), "{site}");
        }
    }
}
