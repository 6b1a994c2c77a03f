//! Ports, addresses and the HTTP client.

use std::net::Ipv4Addr;

use anyhow::{Context, Result};
use reqwest::{Client, Url};
use tokio::net::TcpListener;

/// Listens on loopback only, since nothing here asks who is calling. Port 0 is any free one.
pub async fn listen(who: &str, port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .with_context(|| {
            format!(
                "{who} cannot listen on port {port}. Stop the program that has it, or choose \
                 another port (0 is any free one)"
            )
        })
}

/// A client that no `HTTP_PROXY` diverts: reqwest applies that to 127.0.0.1 too.
pub fn local_client() -> Client {
    Client::builder()
        .no_proxy()
        .build()
        .expect("a client without TLS")
}

/// Reads a base address, and returns it with no slash at its end.
pub fn base_url(text: &str) -> Result<String, String> {
    match Url::parse(text) {
        Ok(url) if url.scheme() == "http" && url.query().or(url.fragment()).is_none() => {
            Ok(url.as_str().trim_end_matches('/').to_owned())
        }
        _ => Err(
            "write an address such as http://127.0.0.1:8080; this program has no TLS".to_owned(),
        ),
    }
}
