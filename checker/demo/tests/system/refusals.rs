//! A start that cannot work says why, and leaves the stored batches as they were.

use std::fs;
use std::net::TcpListener;

use rusqlite::Connection;
use wiremock::matchers::path;
use wiremock::{Mock, MockServer, ResponseTemplate};

use crate::rig::{Rig, assert_ends, get, start};

async fn with_stored_batches() -> Rig {
    let rig = Rig::new().await;
    let mut planner = rig.planner(&["--every-ms", "10", "--batches", "3"]);
    planner.wait_for("sync ended").await.unwrap();
    planner.terminate().await.unwrap();
    assert_ends(&mut planner, 0, &["checkpoint moved batch=3"]).await;
    rig
}

async fn assert_refused(rig: &Rig, options: &[&str], words: &[&str]) {
    let before = fs::read(rig.database()).unwrap();
    assert_ends(&mut rig.planner(options), 2, words).await;
    assert!(
        fs::read(rig.database()).unwrap() == before,
        "the file has changed"
    );
}

fn alter(rig: &Rig, sql: &str) {
    Connection::open(rig.database())
        .unwrap()
        .execute_batch(sql)
        .unwrap();
}

#[tokio::test]
async fn a_port_in_use() {
    let rig = with_stored_batches().await;
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = holder.local_addr().unwrap().port().to_string();
    let words = [
        &*format!("cannot listen on port {port}"),
        "choose another port",
    ];
    assert_refused(&rig, &["--port", &port], &words).await;
    assert_ends(&mut start("geo", &["--port", &port]), 2, &words).await;
    assert_ends(&mut start("serve", &["--port", &port]), 2, &words).await;
}

#[tokio::test]
async fn a_bad_cron_expression_or_address() {
    let rig = with_stored_batches().await;
    for cron in ["every night", "61 3 * * *", "0 0 30 FEB *"] {
        assert_refused(
            &rig,
            &["--cron", cron],
            &["not a usable cron expression", "0 3 * * *"],
        )
        .await;
    }
    for option in ["--geo", "--api"] {
        assert_refused(&rig, &[option, "localhost:1"], &[option, "such as http://"]).await;
    }
}

#[tokio::test]
async fn a_damaged_database() {
    let rig = with_stored_batches().await;
    let sound = fs::read(rig.database()).unwrap();
    let mut overwritten = sound.clone();
    overwritten[4096..8192].fill(0xFF);
    let words = ["каталог.db", "is damaged", "backup"];
    for bytes in [
        &overwritten,
        &sound[..sound.len() / 2],
        b"id,latitude,longitude\r\n",
    ] {
        fs::write(rig.database(), bytes).unwrap();
        assert_refused(&rig, &[], &words).await;
    }
    for harm in [
        "DELETE FROM batches WHERE id = 2",
        "DELETE FROM checkpoint",
        "DROP TABLE batches",
    ] {
        fs::write(rig.database(), &sound).unwrap();
        alter(&rig, harm);
        assert_refused(&rig, &[], &words).await;
    }
}

#[tokio::test]
async fn a_newer_or_foreign_database() {
    let rig = with_stored_batches().await;
    alter(&rig, "PRAGMA user_version = 2");
    assert_refused(
        &rig,
        &[],
        &["schema version 2, newer than this program's 1"],
    )
    .await;

    fs::remove_file(rig.database()).unwrap();
    alter(&rig, "CREATE TABLE notes (text)");
    assert_refused(&rig, &[], &["belongs to another program"]).await;
}

#[tokio::test]
async fn a_database_in_no_folder() {
    let rig = with_stored_batches().await;
    let missing = rig.dir.path().join("missing").join("catalogue.db");
    assert_refused(
        &rig,
        &["--database", missing.to_str().unwrap()],
        &["a folder that exists"],
    )
    .await;
}

#[tokio::test]
async fn a_batch_that_the_named_api_refuses_keeps_the_checkpoint_behind_it() {
    let api = MockServer::start().await;
    for id in [1, 3] {
        let reply = ResponseTemplate::new(200).set_body_string("depot");
        Mock::given(path(format!("/batches/{id}")))
            .respond_with(reply)
            .mount(&api)
            .await;
    }
    let rig = Rig::new().await;
    let mut planner = rig.planner(&[
        "--api",
        &format!("{}/", api.uri()),
        "--every-ms",
        "50",
        "--batches",
        "3",
    ]);
    planner.wait_for("saved: 2, failed: 1").await.unwrap();
    let url = planner.url().await.unwrap();
    let progress = serde_json::json!({ "checkpoint": 1, "stored": 2 });
    assert_eq!(get(format!("{url}/catalogue"), None).await, (200, progress));
}
