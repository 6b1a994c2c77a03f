//! What the Route Planner answers, with a real Geo behind it.

use serde_json::json;

use crate::rig::{AMPLE, Rig, get, start};

#[tokio::test]
async fn each_outcome_gets_its_http_status() {
    let rig = Rig::new().await;
    let mut planner = rig.planner(&[]);
    let url = planner.url().await.unwrap();

    let depot = json!({ "id": "depot-7", "latitude": 55.75, "longitude": 37.62 });
    assert_eq!(
        get(format!("{url}/points/depot-7"), None).await,
        (200, depot)
    );
    for (path, budget, status) in [
        ("points/depot-8", None, 404),
        ("points/%20", None, 400),
        ("points/slow-1", Some("30"), 504),
        ("points/depot-7", Some("0"), 504),
        ("points/depot-7", Some("soon"), 400),
        ("points/depot-7", Some("99999999999"), 400),
        ("catalogue", Some("0"), 504),
        ("nowhere", None, 404),
    ] {
        let (got, body) = get(format!("{url}/{path}"), budget).await;
        assert_eq!(got, status, "{path} with {budget:?}: {body}");
        assert!(body["error"].is_string());
    }
}

#[tokio::test]
async fn a_request_without_the_header_gets_the_default_budget() {
    let rig = Rig::new().await;
    let mut planner = rig.planner(&["--budget-ms", "35"]);
    let url = planner.url().await.unwrap();
    assert_eq!(get(format!("{url}/points/slow-1"), None).await.0, 504);
    planner.wait_for("budget_ms=35 outcome=504").await.unwrap();
}

#[tokio::test]
async fn an_id_cannot_forge_a_line_of_the_log() {
    let mut rig = Rig::new().await;
    let mut planner = rig.planner(&[]);
    let url = planner.url().await.unwrap();
    get(format!("{url}/points/a%0A%1B%5B2Jb"), None).await;
    rig.geo
        .wait_for(r#"query ended point="a\n\u{1b}[2Jb""#)
        .await
        .unwrap();
}

#[tokio::test]
async fn an_unreachable_geo_is_named_and_the_sync_goes_on() {
    let rig = Rig::new().await;
    // Bound and not listening: it refuses connections, and no other test can take the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let nowhere = format!("http://{}", closed.local_addr().unwrap());
    let mut planner = rig.planner(&["--geo", &nowhere, "--every-ms", "20", "--batches", "2"]);
    let url = planner.url().await.unwrap();

    let (status, body) = get(format!("{url}/points/depot-7"), None).await;
    assert_eq!(status, 503);
    let message = body["error"].as_str().unwrap();
    assert!(
        message.starts_with(&format!("cannot reach Geo at {nowhere}")),
        "{message}"
    );
    planner.wait_for("checkpoint moved batch=2").await.unwrap();
    let progress = json!({ "checkpoint": 2, "stored": 2 });
    assert_eq!(get(format!("{url}/catalogue"), None).await, (200, progress));
}

#[tokio::test]
async fn a_geo_that_dies_in_mid_call_is_named() {
    let mut rig = Rig::new().await;
    let mut planner = rig.planner(&[]);
    let url = planner.url().await.unwrap();
    let request = tokio::spawn(get(format!("{url}/points/slow-1"), None));
    rig.geo.wait_for("query began").await.unwrap();
    rig.geo.kill().unwrap();

    let (status, body) = request.await.unwrap();
    assert_eq!(status, 503);
    assert!(body.to_string().contains("cannot reach Geo"), "{body}");
}

#[tokio::test]
async fn geos_delay_can_be_set() {
    let rig = Rig::new().await;
    let mut slow_geo = start("geo", &["--delay-ms", AMPLE]);
    let mut planner = rig.planner(&["--geo", &slow_geo.url().await.unwrap()]);
    let url = planner.url().await.unwrap();
    assert_eq!(
        get(format!("{url}/points/depot-7"), Some("300")).await.0,
        504
    );
}
