//! The Kubernetes manifests, as far as they can be tried without a cluster.

use std::path::Path;

use serde_json::Value;

use crate::harness::Server;

const DEPLOY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy");

fn manifest(path: &str) -> Value {
    serde_yaml::from_slice(&std::fs::read(Path::new(DEPLOY).join(path)).unwrap()).unwrap()
}

fn named<'a>(list: &'a Value, name: &Value) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item["name"] == *name).unwrap()
}

#[test]
fn the_service_starts_on_the_files_that_a_pod_gets() {
    let (kustomization, deployment) = (manifest("kustomization.yaml"), manifest("kubernetes/deployment.yaml"));
    let (pod, root) = (&deployment["spec"]["template"]["spec"], tempfile::tempdir().unwrap());
    for mount in pod["containers"][0]["volumeMounts"].as_array().unwrap() {
        let folder = root.path().join(mount["mountPath"].as_str().unwrap().trim_start_matches('/'));
        std::fs::create_dir_all(&folder).unwrap();
        let config_map = &named(&pod["volumes"], &mount["name"])["configMap"]["name"];
        for file in named(&kustomization["configMapGenerator"], config_map)["files"].as_array().unwrap() {
            let source = Path::new(DEPLOY).join(file.as_str().unwrap());
            std::fs::copy(&source, folder.join(source.file_name().unwrap())).unwrap();
        }
    }
    let config = named(&pod["containers"][0]["env"], &"STACKVET_CONFIG".into())["value"].as_str().unwrap();
    let server = Server::launch(root, |command| command.env("STACKVET_CONFIG", config.trim_start_matches('/')));
    assert_eq!(server.get("/v1/packs/acme@2").status, 200);
}
